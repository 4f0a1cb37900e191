import type { LucideIcon } from 'lucide-react';
import { RadioGroup } from 'radix-ui';

interface SegmentedProps<T extends string> {
  label: string;
  value: T;
  options: readonly { value: T; label: string; icon?: LucideIcon; unavailable?: string }[];
  onValue(value: NoInfer<T>): void;
}

/** One choice among a few, all on show. */
export function Segmented<T extends string>({ label, value, options, onValue }: SegmentedProps<T>) {
  return (
    <RadioGroup.Root
      className="segmented"
      aria-label={label}
      value={value}
      onValueChange={(next) => onValue(next as T)}
    >
      {options.map(({ value, label, icon: Icon, unavailable }) => (
        <RadioGroup.Item key={value} value={value} disabled={Boolean(unavailable)} title={unavailable}>
          {Icon && <Icon />}
          <span>{label}</span>
        </RadioGroup.Item>
      ))}
    </RadioGroup.Root>
  );
}
