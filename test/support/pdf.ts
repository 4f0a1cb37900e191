import { deflateSync } from 'node:zlib';

/** A PDF with one page for each content stream. Its font is `/F`. */
export function makePdf(pages: (string | Buffer)[], title = 'Report'): Buffer {
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    `<</Type/Pages/Count ${pages.length}/Kids[${pages.map((_, page) => `${5 + 2 * page} 0 R`).join(' ')}]>>`,
    '<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>',
    `<</Title(${title})/CreationDate(D:20240301120000Z)>>`,
    ...pages.flatMap((content, page) => {
      const stream = deflateSync(content, { level: 1 }).toString('latin1');
      return [
        `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents ${6 + 2 * page} 0 R>>`,
        `<</Filter/FlateDecode/Length ${stream.length}>>stream\n${stream}\nendstream`,
      ];
    }),
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer<</Size ${objects.length + 1}/Root 1 0 R/Info 4 0 R>>\nstartxref\n${file.length}\n%%EOF`;
  return Buffer.from(file + table + trailer, 'latin1');
}

/** One line of a content stream. */
export const pdfLine = (text: string, y = 700, size = 12): string => `BT /F ${size} Tf 72 ${y} Td (${text}) Tj ET\n`;
