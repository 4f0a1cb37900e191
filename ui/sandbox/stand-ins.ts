/** An opaque origin has no storage, and reading it throws. This one lasts as long as the preview. */
export function standInForStorage(): void {
  for (const name of ['localStorage', 'sessionStorage']) {
    const items = new Map<string, string>();
    const value: Storage = {
      getItem: (key) => items.get(String(key)) ?? null,
      setItem: (key, item) => void items.set(String(key), String(item)),
      removeItem: (key) => void items.delete(String(key)),
      clear: () => items.clear(),
      key: (index) => [...items.keys()][index] ?? null,
      get length() {
        return items.size;
      },
    };
    Object.defineProperty(window, name, { value });
  }
}

const closest = ({ target }: Event, selector: string) => (target instanceof Element ? target.closest(selector) : null);

/** A sandbox drops a form's submission before its `submit` event, which most small apps rely on. */
export function standInForForms(): void {
  function submit(cause: Event, form: HTMLFormElement | null, submitter?: HTMLElement): void {
    if (!form || cause.defaultPrevented) return;
    cause.preventDefault();
    if (!form.noValidate && !form.reportValidity()) return;
    form.dispatchEvent(new SubmitEvent('submit', { bubbles: true, cancelable: true, submitter }));
  }
  addEventListener('click', (event) => {
    const control = closest(event, 'button, input');
    const isControl = control instanceof HTMLButtonElement || control instanceof HTMLInputElement;
    if (isControl && control.type === 'submit') submit(event, control.form, control);
  });
  addEventListener('keydown', (event) => {
    const { target, key, isComposing } = event;
    if (key !== 'Enter' || isComposing || !(target instanceof HTMLInputElement)) return;
    // Where there is a button, the browser clicks it.
    if (!target.form?.querySelector('button:not([type]), [type=submit]')) submit(event, target.form);
  });
}

/** Following any link, even `#part`, would leave the browser's error page where the artifact was. */
export function standInForLinks(): void {
  addEventListener('click', (event) => {
    const href = closest(event, 'a[href]')?.getAttribute('href');
    if (typeof href !== 'string' || event.defaultPrevented || href.startsWith('javascript:')) return;
    event.preventDefault();
    if (href.startsWith('#')) location.hash = href;
  });
}
