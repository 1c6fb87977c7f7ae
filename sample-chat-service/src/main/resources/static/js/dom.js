export const $ = (selector, parent = document) => parent.querySelector(selector);

/** Strings among the children become text nodes, so nothing that a user wrote is ever read as HTML. */
export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/** Gives the node the colour of the instance with this name: chat-1, chat-2 and so on. */
export function tinted(node, instance) {
  const number = Number(instance.match(/\d*$/)[0]) || 1;
  node.style.setProperty('--tone', `var(--instance-${(number - 1) % 3})`);
  return node;
}

export const clockTime = (instant) => new Date(instant).toLocaleTimeString([], { hourCycle: 'h23' });

export const chatLink = (id) => `/?${new URLSearchParams({ chat: id })}`;

/** Wraps a render function to skip data that it already shows, which would undo the user's selection and focus. */
export function whenChanged(render) {
  let shown;
  return (data) => {
    const next = JSON.stringify(data);
    if (next !== shown) render(data);
    shown = next;
  };
}
