import { expect, it } from 'vitest';
import { PIXEL, startProvider } from '../support/provider-mocks.ts';
import { startTestServer } from '../support/test-server.ts';
import { ask, button, describeInBrowser, expectAccessible, expectText, openFromMenu } from './browser.ts';

describeInBrowser('search and images in the browser', (open) => {
  it('sets search up, and shows the sources of an answer', async () => {
    const found = { title: 'Tides', url: 'https://example.com/tides', content: 'High water is at noon.' };
    const engine = await startProvider({ json: { results: [found] } });
    const { model, signInLink } = await startTestServer();
    model.script(
      { calls: [{ name: 'browser_search', args: { query: 'tides' } }] },
      { text: `At noon, says [the table](${found.url}).` },
    );
    const page = await open(await signInLink());
    await openFromMenu(page, 'Settings');
    const form = page.getByRole('region', { name: 'Search' });

    await form.getByLabel('Provider').selectOption('searxng');
    await form.getByLabel('Base URL').fill(engine.url);
    await button(form, 'Test connection').click();
    await expectText(form).toContain('A test search gave 1 result.');
    await expectAccessible(page);
    await button(form, 'Save').click();
    await button(form, 'Disconnect').waitFor();
    await page.getByRole('link', { name: 'New chat' }).click();
    const reply = await ask(page, 'When is high water?');

    expect(await reply.getByRole('link').allInnerTexts()).toEqual(['example.com', 'the table']);
    await button(reply, /^browser\.search/).click();
    await expectText(reply).toContain(found.content);
    await expectAccessible(page);
  });

  it('offers the Image mode once it has a provider, and shows and deletes the picture', async () => {
    const painter = await startProvider({ json: { data: [{ b64_json: PIXEL.toString('base64') }] } });
    const { model, owner, signInLink } = await startTestServer();
    model.script({ calls: [{ name: 'generate_image', args: { prompt: 'A small gate' } }] });
    const page = await open(await signInLink());
    await page.getByRole('radio', { name: 'Image', disabled: true }).waitFor();
    await owner.request('PUT', '/api/settings/image', { provider: 'custom', baseUrl: painter.url });
    await page.reload();

    await page.getByRole('radio', { name: 'Image' }).click();
    const [sent, reply] = await Promise.all([page.waitForRequest('**/chat'), ask(page, 'A small gate')]);

    expect(sent.postDataJSON().modeHint).toBe('image');
    const picture = reply.getByRole('img', { name: 'A small gate' });
    await expect.poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(1);
    await expectAccessible(page);
    const path = await picture.getAttribute('src');
    await button(reply, 'Delete this image').click();
    await button(page.getByRole('dialog'), 'Delete').click();
    await expectText(reply).toContain('This image was deleted');
    expect((await owner.request('GET', path ?? '')).status).toBe(404);
  });
});
