import { expect, it } from 'vitest';
import { startTestServer } from '../support/test-server.ts';
import { ask, button, describeInBrowser, expectAccessible, expectText, lastReply } from './browser.ts';

describeInBrowser('jobs in the browser', (open) => {
  it("shows a proposed job in the browser's time zone, and starts it only when it is approved", async () => {
    const { model, owner, signInLink } = await startTestServer();
    model.script({ text: 'Shall I? [CRON: every day at 9am | Sum up the news]' });
    const page = await open(await signInLink(), { timezoneId: 'Asia/Tokyo', locale: 'en-GB' });
    await expect.poll(async () => (await owner.get('/api/jobs/settings')).timeZone).toBe('Asia/Tokyo');

    const reply = await ask(page, 'Sum up the news every morning');

    await expectText(reply).toMatch(/Needs your approval.*Sum up the news.*Next(.*9:00){3}.*fetch/s);
    await expectAccessible(page);
    await page.getByRole('link', { name: 'Approvals 1 waiting' }).click();
    await button(page, 'Approve the job').waitFor();
    await expectText(page.getByRole('main')).toMatch(/Sum up the news.*Next(.*9:00){3}/s);
    expect((await owner.get('/api/jobs')).items).toMatchObject([{ status: 'pending' }]);
    await page.goBack();
    await button(reply, 'Approve').click();
    await button(reply, 'Pause').waitFor();
    expect((await owner.get('/api/jobs')).items).toMatchObject([{ status: 'active' }]);
  });

  it('adds, runs, pauses and deletes a job, and sets the heartbeat', async () => {
    const { app, model, owner, signInLink } = await startTestServer();
    app.scheduler.start();
    model.script({ text: 'All is calm.' });
    const page = await open(await signInLink());
    await page.getByRole('link', { name: 'Jobs' }).click();

    await button(page, 'New job').click();
    await page.getByLabel('When').fill('every 1m');
    await page.getByLabel('Prompt').fill('Check the status page');
    await button(page, 'Schedule it').click();
    await expectText(page.getByRole('alert')).toContain('at least 5 minutes');
    await page.getByLabel('When').fill('every 2h');
    await button(page, 'Schedule it').click();
    await button(page, 'Run now').click();
    await button(page, 'History').click();
    await expectText(page.getByRole('list', { name: 'Runs' })).toMatch(/Done.*All is calm/s);
    await expectAccessible(page);
    await page.getByRole('link', { name: 'Open', exact: true }).click();
    await expectText(lastReply(page)).toContain('All is calm.');
    await page.goBack();

    await button(page, 'Pause').click();
    await button(page, 'Resume').waitFor();
    await button(page, 'Delete this job').click();
    await button(page.getByRole('dialog'), 'Delete').click();
    await page.getByText('No jobs yet').waitFor();

    await page.getByLabel('Checklist').fill('Any incident?');
    await button(page, 'Turn on').click();
    await button(page, 'Turn off').waitFor();
    expect((await owner.get('/api/jobs/settings')).heartbeat).toMatchObject({
      checklist: 'Any incident?',
      everyMinutes: 60,
    });
  });
});
