import { object } from '@/lib/dump/testing/saved';
import { inCluster } from '../server/client';
import { atMost, type Figure, whole } from './figures';
import { DUMP, servingDump } from './served-dump';

const [FINDINGS, HOLDERS, PAGE] = [300, 30, 100];

const kilobytes = (bytes: number) => `${whole(bytes / 1000)} kB`;
const finalizerOf = (index: number) => `operator-${index}.example.com/cleanup`;

function stuckObjects() {
  return Array.from({ length: FINDINGS * HOLDERS }, (_, index) =>
    object('example.com/v1 Widget', `shop/a-name-of-ordinary-length-${index}`, {
      deletionTimestamp: '2026-03-01T10:00:00Z',
      finalizers: [finalizerOf(index % FINDINGS)],
    }),
  );
}

/** What the page fetches for one tab of findings, at first and after one of them has changed. */
export function headlines(): Promise<Figure[]> {
  return servingDump(stuckObjects(), ['--stuck-after', '0'], async (client) => {
    const get = async (path: string) => (await client.send('GET', inCluster(path, DUMP))).json;
    const sizeOf = (answer: unknown) => Buffer.byteLength(JSON.stringify(answer));
    const full = await get(`/findings?limit=${PAGE}`);
    const first = await get(`/findings/headlines?limit=${PAGE}`);
    const [{ object: holder, finalizer }] = full.items[0].causes;
    const action = { type: 'remove-finalizer', uids: [holder.uid], finalizer };
    const { digest, phrase } = (await client.send('POST', inCluster('/plans', DUMP), { action })).json;
    await client.send('POST', inCluster('/actions', DUMP), { action, digest, phrase });
    const next = await get(`/findings/headlines?limit=${PAGE}&since=${first.revision}`);
    if (first.items.length !== PAGE || next.revision === first.revision)
      throw new Error('The findings are not as this row expects.');
    return [
      atMost(
        `A page of ${PAGE} findings`,
        sizeOf(first),
        100_000,
        kilobytes,
        `${kilobytes(sizeOf(full))} with their evidence`,
      ),
      { what: '…after one has changed', measured: kilobytes(sizeOf(next)) },
    ];
  });
}
