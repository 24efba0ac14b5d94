// Small helpers for the page's elements.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Shows the words, or hides the element when there are none. */
export const say = (id, words) => Object.assign(byId(id), { textContent: words, hidden: !words });

/** Also for elements that are loaded later. */
export function on(type, selector, action) {
  document.addEventListener(type, (event) => {
    const found = event.target.closest?.(selector);
    if (found) action(found, event);
  });
}

export const dropFocus = () => document.activeElement?.blur();
