// Keeps the keyboard's place when the element that has the focus leaves the page.

const CONTROLS = 'a, button';

/**
 * Returns a function that brings the focus back if it has been lost since: to the same control of the same row, or of
 * the row that has taken its place, or else to the section's heading.
 */
export function rememberFocus() {
  const focused = document.activeElement;
  const section = focused.closest('section');
  const row = focused.closest('tbody tr');
  const rowsNow = () => [...section.querySelectorAll('tbody tr')];
  const rowPlace = row && rowsNow().indexOf(row);
  const cellPlace = focused.closest('td')?.cellIndex;

  function successor() {
    if (focused.isConnected) return focused;
    const rows = row ? rowsNow() : [];
    const nextRow = rows.find(other => other.key === row.key) ?? rows[rowPlace] ?? rows.at(-1);
    const controls = [...nextRow?.cells[cellPlace]?.querySelectorAll(CONTROLS) ?? []];
    return controls.find(control => control.key === focused.key) ?? controls[0] ?? section.querySelector('h2');
  }

  return () => {
    if (section && document.activeElement.matches('body, dialog:not([open]) *')) successor().focus({ preventScroll: true });
  };
}
