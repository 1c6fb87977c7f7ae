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

/** Leaves the same text alone, or a screen reader would say it again. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Does not use `disabled`, which takes the keyboard's focus from the button. */
export function setEnabled(button, enabled) {
  button.ariaDisabled = String(!enabled);
}

/** Does the work once for a click or a double click, and ignores the button until the work is done. */
export function onPress(button, work) {
  button.addEventListener('click', async (event) => {
    if (event.detail > 1 || button.ariaDisabled === 'true' || button.ariaBusy === 'true') return;
    button.ariaBusy = 'true';
    try {
      await work();
    } finally {
      button.ariaBusy = 'false';
    }
  });
}

/** If a link among the old children has the keyboard's focus, the same link among the new ones gets it. */
export function replaceKeepingFocus(parent, children) {
  const focused = $('a:focus', parent);
  parent.replaceChildren(...children);
  [...parent.querySelectorAll('a')].find((link) => link.text === focused?.text)?.focus({ preventScroll: true });
}

/** Wraps a render function to skip data that it already shows, which would undo the user's selection and focus. */
export function whenChanged(render) {
  let shown;
  return (data) => {
    const next = JSON.stringify(data);
    if (next !== shown) render(data);
    shown = next;
  };
}
