// `npm run release-interface`. It only ever adds, so it cannot be used to hide a removal.
import { writeFileSync } from 'node:fs';
import { currentInterface, RELEASED_FILE, releasedInterface } from './interface';

const released = releasedInterface();
const lines = [...new Set([...released, ...currentInterface()])].sort();
writeFileSync(RELEASED_FILE, `${lines.join('\n')}\n`);
console.log(`Added ${lines.length - released.length} lines.`);
