import type { Target } from '../../../../shared/actions/effects.ts';
import type { Dom } from './dom.ts';

/** The part of a target that the page knows. Its texts are not cut to length yet. */
export type Facts = Omit<Target, 'readable' | 'program' | 'window' | 'url' | 'bounds'>;

/** Describes an element as the accessibility reader does, so that a click is judged alike whichever tool makes it. */
export function factsKit(dom: Dom): (element: Element) => Facts {
  const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [role=alert], [aria-modal=true]';
  const DIALOG_CLASS = /modal|dialog|pop-?up|confirm|cookie|consent|gdpr/i;
  const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading]';
  const NEAR = { levels: 3, elements: 30, pixels: 100 };
  const PLAIN_ROLES = Object.entries({
    'canvas, embed, object': 'canvas',
    'img, svg, svg *': 'image',
    [HEADING]: 'heading',
    p: 'paragraph',
    li: 'list item',
    'td, th': 'table cell',
    'html, body': 'document web',
  });

  const isButton = (element: Element): boolean => dom.roleOf(element) === 'push button';
  const fieldsIn = (box: Element): Element[] => [...dom.inside(box)].filter(dom.isField);
  const messageOf = (box: Element): string =>
    dom.textOf(box, false, (each) => dom.roleOf(each) !== undefined);

  function plainRole(element: Element): string {
    // A component with a closed shadow root may hold any control.
    const closed = element.localName.includes('-') && !element.shadowRoot && !dom.textOf(element);
    return closed ? 'canvas' : (PLAIN_ROLES.find(([tags]) => element.matches(tags))?.[1] ?? 'section');
  }

  /** Many pages put their questions in a plain box. It is known by its class, or by being small and asking something. */
  function improvisedDialog(around: Element[]): Element | undefined {
    const marked = around.filter((each) => DIALOG_CLASS.test(`${each.id} ${each.getAttribute('class')}`));
    const named = marked.slice(0, NEAR.levels).find(messageOf);
    if (named) return named;
    // Wrappers with one child are no level, since the accessibility tree leaves them out.
    for (const box of around.filter((each) => dom.childrenOf(each).length > 1).slice(0, NEAR.levels)) {
      if (box.querySelectorAll('*').length > NEAR.elements || fieldsIn(box).length > 0) break;
      if (/[?？؟]/.test(messageOf(box))) return box;
    }
    return undefined;
  }

  /** A message box's Send button is usually the last one close by. */
  function buttonBeside(field: Element, around: Element[]): Element | undefined {
    const own = field.getBoundingClientRect();
    const isClose = (button: Element): boolean => {
      const { top, bottom } = button.getBoundingClientRect();
      return bottom > own.top && top < own.bottom + NEAR.pixels;
    };
    for (const box of around.slice(0, 2 * NEAR.levels)) {
      const last = [...dom.inside(box)].filter(isButton).findLast(isClose);
      if (last) return last;
    }
    return undefined;
  }

  const submits = (element: Element): boolean =>
    (element instanceof HTMLButtonElement || element instanceof HTMLInputElement) &&
    /^(submit|image)$/.test(element.type) &&
    element.form !== null;

  function contextOf(
    element: Element,
    chain: Element[],
  ): Pick<Facts, 'dialog' | 'submit' | 'form' | 'chosen'> {
    const around = chain.slice(1).filter((each) => !each.matches('html, body'));
    const box =
      chain.find((each) => each.matches(DIALOG)) ??
      (isButton(element) ? improvisedDialog(around) : undefined);
    const form =
      dom.guarded((element as Partial<HTMLInputElement>).form) ??
      around.find((each) => each.matches('form, [role=form]'));
    const [title, message] = box ? [dom.givenName(box), messageOf(box)] : ['', ''];
    const colon = message && /[^\p{Terminal_Punctuation}…]$/u.test(title) ? ':' : '';
    const preset =
      form &&
      [...dom.page.querySelectorAll(':default'), ...dom.inside(form)].find(
        (each) => submits(each) && dom.guarded((each as HTMLButtonElement).form) === form,
      );
    const beside = () => (dom.isField(element) ? buttonBeside(element, chain.slice(1)) : undefined);
    const submit = submits(element) ? element : (preset ?? beside());
    const holder = form ?? box;
    const fields = holder ? fieldsIn(holder) : [];
    const heading = dom.guarded(form?.querySelector(HEADING));
    const lists = form ? [...dom.inside(form)].filter((each) => each instanceof HTMLSelectElement) : [];
    const chosen = lists.flatMap(({ selectedOptions }) => [...selectedOptions].map(dom.captionOf));
    return {
      chosen: chosen.length > 0 ? chosen : undefined,
      dialog: message.includes(title) ? message : `${title}${colon} ${message}`,
      submit: submit && dom.nameOf(submit),
      form:
        fields.length === 0
          ? undefined
          : {
              name: (form && dom.givenName(form)) || (heading ? dom.textOf(heading) : undefined),
              fields: fields.map(dom.nameOf),
              password: fields.some(dom.isPassword),
            },
    };
  }

  function placeOf(element: Element, chain: Element[]): Facts['place'] {
    if (element.matches('.xterm-helper-textarea')) return 'terminal';
    if (!dom.isField(element) && !isButton(element)) return undefined;
    const searches = chain.some((each) => each.matches('search, [role=search], [role=searchbox]'));
    return searches || element.matches('input[type=search]') ? 'search' : undefined;
  }

  function certificateFault(element: Element): string | undefined {
    if (location.protocol !== 'chrome-error:' || element.id !== 'proceed-link') return undefined;
    return /ERR_(CERT|SSL)\w+/.exec(dom.page.querySelector('#error-code')?.textContent ?? '')?.[0];
  }

  return (element) => {
    const chain = dom.lineage(element);
    const control = dom.roleOf(element);
    const role = control ?? plainRole(element);
    const field = dom.isField(element);
    const whole = role === 'document web';
    const name = whole ? dom.page.title : dom.nameOf(element);
    const caption = whole ? '' : dom.captionOf(element);
    const href = element.getAttribute('href');
    return {
      role,
      name,
      caption: caption === name ? undefined : caption,
      place: placeOf(element, chain),
      editable: field,
      multiline: field && !element.matches('input'),
      inputType:
        field && element instanceof HTMLInputElement && element.type !== 'text' ? element.type : undefined,
      checked: dom.isChecked(element),
      opensMenu: !field && /^(true|menu|listbox)$/.test(element.getAttribute('aria-haspopup') ?? ''),
      link: role === 'link' && href !== null ? (URL.parse(href, element.baseURI)?.href ?? href) : undefined,
      certificate: certificateFault(element),
      clickable: !control && dom.handlesClicks(element),
      ...contextOf(element, chain),
    };
  };
}
