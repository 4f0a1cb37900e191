import { reportFault } from './protocol.ts';

// The HTML parser forgives more than a viewer of the downloaded file will, so the XML parser has its say too.
document.body.innerHTML = postern.content;
const fault = new DOMParser().parseFromString(postern.content.trim(), 'image/svg+xml').querySelector('parsererror');
if (!document.querySelector('svg')) reportFault('The artifact has no <svg> element.');
else if (fault) reportFault((fault.querySelector('div') ?? fault).textContent?.trim());
