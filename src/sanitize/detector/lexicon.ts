import { EMPTY_HASH, extendHash, hashWord } from '../text/characters.ts';
import { indexOfKey, openTensors } from './model-files.ts';

const CONTINUATION = hashWord('##');
const LONGEST_PIECE = 16;
const MAX_LETTERS = 48;

/** The key under which a word piece is stored. */
export function keyOfPiece(piece: string, continuesWord: boolean): number {
  return hashWord(piece, continuesWord ? CONTINUATION : EMPTY_HASH);
}

/** Static vectors of word pieces, in which translations of a word lie close together. */
export class Lexicon {
  readonly dimensions: number;
  private readonly keys: Int32Array;
  private readonly vectors: Int8Array;
  private readonly rarities: Int8Array;
  private readonly hashes = new Int32Array(LONGEST_PIECE);

  constructor() {
    const tensor = openTensors('lexicon.safetensors');
    this.keys = tensor('keys', Int32Array);
    this.vectors = tensor('vectors', Int8Array);
    this.rarities = tensor('rarities', Int8Array);
    this.dimensions = this.vectors.length / this.keys.length;
  }

  /** The longest piece that `text` has at `start`. Where there is none, the row is -1 and the length 1. */
  longestPiece(text: string, start: number, end: number, continuesWord: boolean): { row: number; length: number } {
    const most = Math.min(end - start, LONGEST_PIECE);
    let hash = continuesWord ? CONTINUATION : EMPTY_HASH;
    for (let i = 0; i < most; i++) {
      hash = extendHash(hash, text.charCodeAt(start + i));
      this.hashes[i] = hash;
    }
    for (let length = most; length > 0; length--) {
      const row = indexOfKey(this.keys, this.hashes[length - 1] as number);
      if (row >= 0) return { row, length };
    }
    return { row: -1, length: 1 };
  }

  /** Writes a word's unit vector to `out`. Returns its rarity: 0 for "the", 1 for a word that tells a topic. */
  embed(word: string, out: Float32Array): number {
    const { dimensions, vectors } = this;
    const end = Math.min(word.length, MAX_LETTERS);
    let rarity = 0;
    out.fill(0);
    for (let start = 0; start < end; ) {
      const { row, length } = this.longestPiece(word, start, end, start > 0);
      rarity = length === end && row >= 0 ? (this.rarities[row] as number) / 127 : 1;
      start += length;
      if (row < 0) continue;
      for (let i = 0; i < dimensions; i++)
        out[i] = (out[i] as number) + length * (vectors[row * dimensions + i] as number);
    }
    let squares = 0;
    for (let i = 0; i < dimensions; i++) squares += (out[i] as number) ** 2;
    const scale = squares > 0 ? squares ** -0.5 : 0;
    for (let i = 0; i < dimensions; i++) out[i] = (out[i] as number) * scale;
    return rarity;
  }
}
