import type { ComponentProps, ReactNode } from 'react';
import { Input } from '@/components/ui/input';

export function PhraseField({
  phrase,
  ...input
}: { phrase: string } & ComponentProps<typeof Input>): ReactNode {
  return (
    <label className="block space-y-1.5">
      <span className="block">
        Type <code className="font-semibold">{phrase}</code> to confirm
      </span>
      <Input className="w-full font-mono" {...input} />
    </label>
  );
}
