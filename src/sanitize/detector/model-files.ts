import { readFileSync } from 'node:fs';
import { countAtMost } from '../text/rewrite.ts';

type Tensor = Int8Array | Int32Array | Float32Array;
type TensorType<T extends Tensor> = {
  new (buffer: ArrayBuffer, offset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
};

/** Reads a file of the package's `models` folder. */
export function readModelFile(name: string): Uint8Array<ArrayBuffer> {
  const bytes = readFileSync(new URL(`../../../models/${name}`, import.meta.url));
  // Small files come in a shared pool, at any alignment.
  return bytes.byteOffset === 0 ? bytes : new Uint8Array(bytes);
}

/** Opens a safetensors file. The returned function gives a tensor's values without copying them. */
export function openTensors(file: string): <T extends Tensor>(name: string, type: TensorType<T>) => T {
  const { buffer } = readModelFile(file);
  const headerSize = new DataView(buffer).getUint32(0, true);
  const header: Record<string, { data_offsets: [number, number] }> = JSON.parse(
    new TextDecoder().decode(new Uint8Array(buffer, 8, headerSize)),
  );
  return (name, type) => {
    const [start, end] = header[name]?.data_offsets ?? [];
    if (start === undefined || end === undefined)
      throw new Error(`models/${file} has no "${name}". Install Postern again.`);
    return new type(buffer, 8 + headerSize + start, (end - start) / type.BYTES_PER_ELEMENT);
  };
}

/** The position of a key among ascending keys, or -1. */
export function indexOfKey(keys: Int32Array, key: number): number {
  const index = countAtMost(keys, key) - 1;
  return keys[index] === key ? index : -1;
}
