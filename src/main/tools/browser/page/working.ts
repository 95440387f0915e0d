import type { Point } from '../../../../shared/geometry.ts';
import type { Aiming } from './aiming.ts';
import type { Dom } from './dom.ts';
import type { Reading } from './reading.ts';

/** The page's side of input: readying an element for it, and seeing whether it arrived. */
export function workingKit(dom: Dom, reading: Reading, aiming: Aiming) {
  const PRESS_EVENTS = [
    'pointerdown',
    'mousedown',
    'pointerup',
    'mouseup',
    'click',
    'dblclick',
    'contextmenu',
  ];
  const NEXT_BOX_MS = 150;
  const PASTE_MS = 5000;
  let watch = new AbortController();
  let press: 'awaited' | 'arrived' | 'astray' = 'awaited';
  /** What each field held after the last key that it got. */
  let typed = new Map<Element, string>();
  const masked = new WeakSet<Element>();
  let typesSecret = false;
  let dropWanted = false;

  function need(ref: number): Element {
    const element = reading.element(ref);
    if (!element) throw new Error('the element has gone');
    return element;
  }

  function listen(types: string[], listener: (event: Event) => void): void {
    watch.abort();
    watch = new AbortController();
    // It must not outlast an action that was cut off, and swallow the person's own click.
    const signal = AbortSignal.any([
      watch.signal,
      AbortSignal.timeout(types === PRESS_EVENTS ? 2000 : 600_000),
    ]);
    for (const type of types)
      addEventListener(type, (event) => event.isTrusted && listener(event), { capture: true, signal });
  }

  /** Whether the pointer has really reached the element. If so, a press that lands elsewhere after all is swallowed. */
  function expectPress(ref: number, surfaceRef: number, point: Point): boolean {
    const [element, surface] = [need(ref), need(surfaceRef)];
    if (!surface.matches(':where(:hover)') || !aiming.reaches(element, surface, point)) return false;
    press = 'awaited';
    listen(PRESS_EVENTS, (event) => {
      if (press === 'awaited')
        press = event.composedPath().includes(dom.original(surface)) ? 'arrived' : 'astray';
      if (press === 'arrived') return watch.abort();
      event.preventDefault();
      event.stopImmediatePropagation();
    });
    return true;
  }

  /** A press can move the element, as when the field that loses the focus shows a message. `at` is where it is then. */
  function afterPress(ref: number, surfaceRef: number, point: Point): { arrived: boolean; at?: Point } {
    const [element, surface] = [reading.element(ref), reading.element(surfaceRef)];
    // The page may have kept the press from every other listener.
    const arrived =
      press === 'arrived' || (press === 'awaited' && surface?.matches(':where(:active)') !== false);
    if (press !== 'astray') watch.abort();
    if (!element || !surface || aiming.reaches(element, surface, point)) return { arrived };
    const aim = aiming.aimAsItIs(element);
    return { arrived, at: 'point' in aim ? aim.point : undefined };
  }

  const announce = (element: Element | null): void => {
    for (const type of ['input', 'change'])
      element?.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  };

  /** Gives whether the option is picked afterwards. */
  function pick(ref: number): boolean {
    const option = need(ref) as HTMLOptionElement;
    const list = option.closest('select');
    option.selected = !(list?.multiple && option.selected);
    announce(list);
    return option.selected;
  }

  /** For a field that takes a whole value in a fixed form. Gives false, with the old one kept, if it refuses it. */
  function setValue(ref: number, value: string): boolean {
    const field = need(ref) as HTMLInputElement;
    // React does not notice a value that is set through the element itself.
    const set = (text: string) => Reflect.set(HTMLInputElement.prototype, 'value', text, field);
    const old = field.value;
    set(value.trim());
    // A slider or a colour would take the nearest value, or its default.
    const took = /range|color/.test(field.type)
      ? field.value === value.trim().toLowerCase() || field.valueAsNumber === Number(value || Number.NaN)
      : field.value !== '' || value.trim() === '';
    if (took) announce(field);
    else set(old);
    return took;
  }

  function focus(ref: number): boolean {
    const element = need(ref) as HTMLElement;
    element.focus();
    return dom.focused() === element;
  }

  const heldIn = (field: Element): string =>
    (field as Partial<HTMLInputElement>).value ?? field.textContent ?? '';

  /** Gives a field the focus, with all its text selected or the cursor at its end. False if it will not take it. */
  function startTyping(ref: number, selectAll: boolean, isSecret: boolean): boolean {
    const field = need(ref);
    if (!focus(ref)) return false;
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
    else getSelection()?.selectAllChildren(field);
    if (!selectAll) getSelection()?.modify('move', 'forward', 'documentboundary');
    [typed, typesSecret] = [new Map(), isSecret];
    listen(['keydown', 'input'], (event) => {
      const [target] = event.composedPath();
      if (!(target instanceof Element) || !dom.isField(target)) return;
      typed.set(target, heldIn(target));
      // Before it is drawn: a secret that is spread over boxes, or cut short, could not be recognised and covered.
      if (
        typesSecret &&
        target instanceof HTMLInputElement &&
        !masked.has(target) &&
        !dom.isPassword(target)
      ) {
        masked.add(target);
        mask(target, true);
      }
    });
    return true;
  }

  const mask = (field: HTMLElement, on: boolean): void =>
    field.style.setProperty('-webkit-text-security', on ? 'disc' : '', 'important');

  /**
   * A code editor would add indents and closing brackets to keys, and takes pasted text as it is. Gives whether the
   * text's end then shows in it, or undefined for any other field.
   */
  async function pasteCode(ref: number, text: string): Promise<boolean | undefined> {
    const [field, clipboardData] = [need(ref), new DataTransfer()];
    const editor = field.closest('.CodeMirror, .cm-editor, .monaco-editor, .ace_editor');
    clipboardData.setData('text/plain', text);
    // Without a list of files, Monaco looks for one in the real clipboard, and waits for leave to read that.
    // This list is only a comment: an empty line would be pasted as a path.
    clipboardData.setData('text/uri-list', '#');
    const paste = new ClipboardEvent('paste', {
      clipboardData,
      bubbles: true,
      cancelable: true,
      composed: true,
    });
    if (!editor || field.dispatchEvent(paste)) return undefined;
    const ending = text.trim().split('\n').at(-1)?.replace(/\s/g, '').slice(-20) ?? '';
    return until(() => editor.textContent.replace(/\s/g, '').includes(ending), PASTE_MS);
  }

  async function until(isSo: () => boolean, ms: number): Promise<boolean> {
    for (const end = performance.now() + ms; !isSo() && performance.now() < end; )
      await new Promise((resolve) => (AbortSignal.timeout(10).onabort = resolve));
    return isSo();
  }

  /** Whether the focus is in a box that has no room, which the page may be about to leave for the next. */
  function focusIsFull(): boolean {
    const field = dom.focused();
    return field instanceof HTMLInputElement && field.maxLength > 0 && field.value.length >= field.maxLength;
  }

  const awaitRoom = (): Promise<boolean> => until(() => !focusIsFull(), NEXT_BOX_MS);

  /** What the fields that got keys hold, in order. A page may have emptied them since, on taking the text. */
  function endTyping(secret?: string): string | undefined {
    watch.abort();
    if (typed.size === 0) return undefined;
    const held = [...typed].map(([field, last]) => heldIn(field) || last).join('');
    const [only, other] = typed.keys();
    if (
      secret &&
      !other &&
      only instanceof HTMLInputElement &&
      only.value.includes(secret) &&
      masked.delete(only)
    )
      mask(only, false);
    return held;
  }

  /** The nearest box that scrolls that way. For a page that does not scroll as a whole, its largest one. */
  function scrollerOf(element: Element, across: boolean): Element | undefined {
    const root = dom.page.scrollingElement;
    const scrolls = (box: Element): boolean =>
      (across ? box.scrollWidth - box.clientWidth : box.scrollHeight - box.clientHeight) > 1 &&
      (box === root || /auto|scroll/.test(dom.styleOf(box)[across ? 'overflowX' : 'overflowY']));
    const area = (box: Element): number => box.clientWidth * box.clientHeight;
    const inner = () => [...dom.inside(element)].filter(scrolls).sort((a, b) => area(b) - area(a))[0];
    return scrolls(element) ? element : (inner() ?? dom.lineage(element).find(scrolls));
  }

  /** Gives how far along it then is, from 0 to 1, or undefined where nothing scrolls by itself. */
  function scroll(
    ref: number,
    across: boolean,
    screens: number,
  ): { moved: boolean; share: number } | undefined {
    const box = scrollerOf(need(ref), across);
    if (!box) return undefined;
    const [seen, whole] = across ? [box.clientWidth, box.scrollWidth] : [box.clientHeight, box.scrollHeight];
    const place = (): number => (across ? box.scrollLeft : box.scrollTop);
    const before = place();
    box.scrollBy({ [across ? 'left' : 'top']: screens * seen * 0.9, behavior: 'instant' });
    return { moved: place() !== before, share: Math.abs(place()) / (whole - seen) };
  }

  /** Opens the chooser of the file input that an element is, labels or lies close to. False if there is not just one. */
  function openChooser(ref: number): boolean {
    const element = need(ref);
    const near = [dom.controlOf(element) ?? element, ...dom.lineage(element).slice(0, 3)];
    const found = near
      .filter((box) => !box.matches('html, body, form'))
      .map((box) => (box.matches('input[type=file]') ? [box] : dom.select('input[type=file]', box)))
      .find((inputs) => inputs.length > 0);
    const [input, other] = found ?? [];
    // One that is on show is a control of its own, and not this element's.
    const isHidden = (each: Element): boolean =>
      !('point' in aiming.aimAsItIs(each)) || dom.styleOf(each).opacity === '0';
    if (!(input instanceof HTMLInputElement) || other) return false;
    if (input !== near[0] && !dom.lineage(input).includes(element) && !isHidden(input)) return false;
    input.showPicker();
    return true;
  }

  function expectDrop(): void {
    dropWanted = false;
    listen(['dragover'], (event) => {
      AbortSignal.timeout(0).onabort = () => (dropWanted = event.defaultPrevented);
    });
  }

  function wantsDrop(): boolean {
    watch.abort();
    return dropWanted;
  }

  return {
    ...{ expectPress, afterPress, pick, setValue, focus, startTyping, pasteCode, awaitRoom, endTyping },
    ...{ scroll, openChooser, expectDrop, wantsDrop },
  };
}
