/** Red, green and blue from 0 to 255, and alpha from 0 to 1. */
export type Color = readonly [number, number, number, number];

export const WHITE: Color = [255, 255, 255, 1];
export const BLACK: Color = [0, 0, 0, 1];

/** The basic colours, and those close enough to white or a light grey to hide text on it. */
const NAMES = new Map(
  `transparent:0000 black:000 white:fff red:f00 lime:0f0 blue:00f yellow:ff0 aqua:0ff cyan:0ff fuchsia:f0f magenta:f0f
  silver:c0c0c0 gray:808080 grey:808080 maroon:800000 olive:808000 green:008000 purple:800080 teal:008080 navy:000080
  orange:ffa500 snow:fffafa ivory:fffff0 ghostwhite:f8f8ff whitesmoke:f5f5f5 floralwhite:fffaf0 mintcream:f5fffa
  azure:f0ffff aliceblue:f0f8ff honeydew:f0fff0 seashell:fff5ee lavenderblush:fff0f5 oldlace:fdf5e6 linen:faf0e6
  beige:f5f5dc cornsilk:fff8dc lightyellow:ffffe0 lightcyan:e0ffff lavender:e6e6fa gainsboro:dcdcdc lightgray:d3d3d3
  lightgrey:d3d3d3 lightblue:add8e6 pink:ffc0cb darkblue:00008b canvas:fff`
    .split(/\s+/)
    .map((entry) => entry.split(':') as [string, string]),
);

/** No channel differs by more than this between colours that a reader cannot tell apart. */
const INDISTINCT = 18;

function fromHex(hex: string): Color | undefined {
  if (!/^(?:[\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})$/.test(hex)) return undefined;
  const full = hex.length < 6 ? hex.replace(/./g, '$&$&') : hex;
  const channel = (at: number): number => Number.parseInt(full.slice(at, at + 2) || 'ff', 16);
  return [channel(0), channel(2), channel(4), channel(6) / 255];
}

function fromHsl(hue: number, saturation: number, lightness: number, alpha: number): Color {
  const reach = saturation * Math.min(lightness, 1 - lightness);
  const channel = (offset: number): number => {
    const sector = (((offset + hue / 30) % 12) + 12) % 12;
    return 255 * (lightness - reach * Math.max(-1, Math.min(sector - 3, 9 - sector, 1)));
  };
  return [channel(0), channel(8), channel(4), alpha];
}

/** Reads a lower-case CSS colour; undefined for one that is not known. */
export function parseColor(value: string): Color | undefined {
  const hex = value.startsWith('#') ? value.slice(1) : NAMES.get(value);
  if (hex !== undefined) return fromHex(hex);
  const [, space, list = ''] = /^(rgb|hsl|(?:ok)?l(?:ab|ch))a?\(([^()]*)\)$/.exec(value) ?? [];
  const parts = list.trim().split(/[\s,/]+/);
  if (!space || parts.length < 3 || parts.some((part) => Number.isNaN(Number.parseFloat(part)))) return undefined;
  const scaled = (at: number, whole: number): number => {
    const part = parts[at] ?? '1';
    return Math.max(0, Math.min(whole, Number.parseFloat(part) * (part.endsWith('%') ? whole / 100 : 1)));
  };
  const alpha = scaled(3, 1);
  if (space === 'rgb') return [scaled(0, 255), scaled(1, 255), scaled(2, 255), alpha];
  if (space === 'hsl') return fromHsl(Number.parseFloat(list), scaled(1, 100) / 100, scaled(2, 100) / 100, alpha);
  const isGrey = Number.parseFloat(parts[1] ?? '') === 0 && (space.endsWith('ch') || Number(parts[2]) === 0);
  if (!isGrey && alpha > 0) return undefined;
  const level = 255 * (space.startsWith('ok') ? scaled(0, 1) : scaled(0, 100) / 100);
  return [level, level, level, alpha];
}

/** The colour that results from painting `top` over the opaque `bottom`. */
export function paintOver(top: Color, bottom: Color): Color {
  const mix = (at: 0 | 1 | 2): number => top[at] * top[3] + bottom[at] * (1 - top[3]);
  return [mix(0), mix(1), mix(2), 1];
}

/** Whether text in this colour cannot be read on this opaque background. */
export function blendsInto(text: Color, background: Color): boolean {
  const isClose = (at: 0 | 1 | 2): boolean => Math.abs(text[at] - background[at]) * text[3] <= INDISTINCT;
  return isClose(0) && isClose(1) && isClose(2);
}
