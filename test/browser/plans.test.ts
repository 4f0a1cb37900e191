import { expect, it } from 'vitest';
import { z } from 'zod';
import { testTool } from '../support/test-gate.ts';
import { startTestServer } from '../support/test-server.ts';
import { button, describeInBrowser, expectAccessible, expectText, lastReply, send } from './browser.ts';

describeInBrowser('plans in the browser', (open) => {
  it('approves a plan once, shows its steps and live output across a reload, and stops it', async () => {
    const tools = [
      testTool({ name: 'quick', input: z.object({}), run: () => 'Fine.' }),
      testTool({
        name: 'slow',
        input: z.object({}),
        run(_, { progress, signal }) {
          progress({ output: 'port 80 open\n' });
          progress({ output: 'port 443 open\n' });
          return new Promise((resolve) => signal.addEventListener('abort', () => resolve('Cut short.')));
        },
      }),
    ];
    const steps = [
      { tool: 'quick', purpose: 'Read the headers' },
      { tool: 'slow', purpose: 'List the ports' },
      { tool: 'quick', purpose: 'Write it up' },
    ];
    const { model, signInLink } = await startTestServer({ tools });
    model.script(
      { calls: [{ name: 'propose_plan', args: { title: 'Review the site', steps } }] },
      { calls: [{ name: 'quick', args: {} }] },
      { calls: [{ name: 'slow', args: {} }] },
    );
    const page = await open(await signInLink());
    const plan = page.getByRole('region', { name: 'Plan', exact: true });
    const states = () =>
      plan
        .getByRole('listitem')
        .getByRole('img')
        .evaluateAll((icons) => icons.map((icon) => icon.ariaLabel));
    await send(page, 'Review my site');
    await button(plan, 'Approve the plan').waitFor();
    await expectAccessible(page);

    await button(plan, 'Approve the plan').click();
    await expect.poll(states).toEqual(['Done', 'Running', 'Not started']);
    await page.reload();

    await expect.poll(states).toEqual(['Done', 'Running', 'Not started']);
    await expectText(lastReply(page)).toContain('port 80 open\nport 443 open');
    await expectAccessible(page);
    await button(page, 'Stop the plan').click();
    await expectText(lastReply(page)).toMatch(/1 of 3 done.*Stopped/s);
  });
});
