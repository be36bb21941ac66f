import type { XmlElement } from './parser.js';

export function childrenNamed(element: XmlElement, local: string): XmlElement[] {
  return element.children.filter(
    (child): child is XmlElement => typeof child !== 'string' && child.local === local,
  );
}

export function childNamed(element: XmlElement, local: string): XmlElement | undefined {
  return element.children.find(
    (child): child is XmlElement => typeof child !== 'string' && child.local === local,
  );
}

/** Those of that name at any depth, but not those inside one another. */
export function descendantsNamed(element: XmlElement, local: string): XmlElement[] {
  return element.children.flatMap((child) => {
    if (typeof child === 'string') return [];
    return child.local === local ? [child] : descendantsNamed(child, local);
  });
}

/** All the text inside it, at any depth. */
export function textOf(element: XmlElement): string {
  let text = '';
  for (const child of element.children) text += typeof child === 'string' ? child : textOf(child);
  return text;
}

/** The attribute's value on the element, or on its nearest ancestor that has it. */
export function inherited(element: XmlElement | undefined, attribute: string): string | undefined {
  return element && (element.attributes[attribute] ?? inherited(element.parent, attribute));
}
