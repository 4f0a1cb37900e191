import temml from 'temml';
import 'temml/dist/Temml-Local.css';

/** Fills `target` with MathML, and says whether the TeX was valid. Nothing in it can link, load or style the page. */
export function typeset(tex: string, target: HTMLElement, displayMode: boolean): boolean {
  try {
    temml.render(tex, target, { displayMode, throwOnError: true, trust: false, maxSize: [20, 200], wrap: 'tex' });
    for (const labelled of target.querySelectorAll('[id]')) labelled.removeAttribute('id');
    return true;
  } catch {
    return false;
  }
}
