import type { Since } from '@/lib/model/history/past';
import type { Tone } from './badge';

export const SINCE_TONES: Record<Since, Tone> = { gone: 'bad', changed: 'warn' };
