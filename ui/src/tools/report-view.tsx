import { Download } from 'lucide-react';
import { Button } from '../components/button.tsx';
import { downloadText } from '../lib/download.ts';
import { fieldsOf, stringOf } from './values.tsx';

const TONES = { critical: 'error', high: 'error', medium: 'warning', low: '', info: '' };

export function ReportSummary({ output }: { output: unknown }) {
  const { filename, content, counts } = fieldsOf(output);
  const found = Object.entries(TONES).filter(([severity]) => fieldsOf(counts)[severity]);
  return (
    <div className="row">
      <span className="row grow">
        {found.length === 0 && <span className="badge success">No findings</span>}
        {found.map(([severity, tone]) => (
          <span key={severity} className={`badge ${tone}`}>
            {String(fieldsOf(counts)[severity])} {severity}
          </span>
        ))}
      </span>
      <Button small icon={Download} onClick={() => downloadText(stringOf(content), stringOf(filename))}>
        Download the report
      </Button>
    </div>
  );
}
