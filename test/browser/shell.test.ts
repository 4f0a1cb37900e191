import { expect, it } from 'vitest';
import { startTestServer } from '../support/test-server.ts';
import {
  ask,
  button,
  composer,
  describeInBrowser,
  expectAccessible,
  expectText,
  lastReply,
  openFromMenu,
  PHONE,
} from './browser.ts';

describeInBrowser('the app around the chat', (open) => {
  it('signs in once by a link, and out again', async () => {
    const { signInLink } = await startTestServer();
    const link = await signInLink();
    const page = await open(link);
    await composer(page).waitFor();

    const second = await open(link);
    await expectText(second.getByRole('main')).toMatch(/already used.*postern link/s);
    await expectAccessible(second);

    await openFromMenu(page, 'Sign out');
    await page.getByRole('heading', { name: 'Sign in to Postern' }).waitFor();
  });

  it('sets a model up from the first screen and never gets its key back', async () => {
    const { model, signInLink } = await startTestServer({ withModel: false });
    const page = await open(await signInLink());
    const answers: string[] = [];
    await page.route('**/api/{session,settings/**}', async (route) => {
      const response = await route.fetch();
      answers.push(await response.text());
      await route.fulfill({ response });
    });

    await page.getByLabel('Base URL').fill(model.baseUrl);
    await page.getByLabel('API key').fill('a-very-secret-key');
    await button(page, 'Test connection').click();
    await page.getByText('The provider offers 2 models.').waitFor();
    await expectAccessible(page);

    model.script({ status: 401 });
    await page.getByLabel('Model', { exact: true }).fill('scripted-large');
    await button(page, 'Test connection').click();
    await expectText(page.getByRole('alert')).toMatch(/key/);

    await button(page, 'Save').click();
    await page.getByText('What shall we look into?').waitFor();
    await expectText(await ask(page, 'Hello')).toContain('Done.');
    expect(model.requests.at(-1)?.model).toBe('scripted-large');
    expect(model.authorizations.at(-1)).toBe('Bearer a-very-secret-key');

    await button(page, 'scripted-large').click();
    await button(page, 'scripted').waitFor();
    await expectAccessible(page);
    await button(page, 'scripted').click();
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await ask(page, 'Again');
    expect(model.requests.at(-1)?.model).toBe('scripted');

    await openFromMenu(page, 'Settings');
    await page.getByPlaceholder('Stored. Type to replace it.').waitFor();
    await expectAccessible(page);
    expect(answers.join()).toContain('"hasKey":true');
    expect(answers.join()).not.toContain('a-very-secret-key');
  });

  it('lists, opens, renames and deletes conversations', async () => {
    const { model, owner, signInLink } = await startTestServer();
    model.script({ text: 'About apples.' }, { text: 'About pears.' });
    await owner.chat('Apples');
    const page = await open(await signInLink());
    await ask(page, 'Pears');
    const pears = page.url();

    await page.getByRole('link', { name: 'Apples' }).click();
    await expectText(lastReply(page)).toContain('About apples.');
    await page.goBack();
    await expectText(lastReply(page)).toContain('About pears.');

    await button(page, 'Options for Pears').press('Enter');
    await page.getByRole('menuitem', { name: 'Rename' }).press('Enter');
    await page.getByLabel('Title').fill('<i>Fruit</i>');
    await expectAccessible(page);
    await page.keyboard.press('Enter');
    await expect.poll(() => page.title()).toBe('<i>Fruit</i> · Postern');
    await expect.poll(() => page.locator(':focus').getAttribute('aria-label')).toBe('Options for <i>Fruit</i>');

    await page.keyboard.press('Enter');
    await page.getByRole('menuitem', { name: 'Delete' }).click();
    await button(page.getByRole('dialog'), 'Delete').click();
    await page.getByText('What shall we look into?').waitFor();
    expect((await owner.get('/api/conversations')).items).toMatchObject([{ title: 'Apples' }]);

    await page.goto(pears);
    await page.getByText('Conversation not found').waitFor();
  });

  it('keeps the sidebar in a drawer on a phone, and remembers the theme', async () => {
    const { signInLink } = await startTestServer();
    const page = await open(await signInLink(), PHONE);

    await button(page, 'Show sidebar').tap();
    await expectAccessible(page);
    await button(page, /Owner/).tap();
    await page.getByRole('menuitem', { name: 'Settings' }).tap();
    await page.getByRole('radio', { name: 'Dark' }).tap();
    await page.reload();

    await page.getByRole('radio', { name: 'Dark', checked: true }).waitFor();
    expect(await page.evaluate(() => getComputedStyle(document.body).backgroundColor)).toBe('rgb(23, 26, 25)');
  });
});
