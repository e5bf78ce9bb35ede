/**
 * An application may load the library twice, as an ES module and as CommonJS. So `instanceof` goes by each error
 * class's `brand`, which both copies share. A subclass without a brand of its own is matched as usual.
 */
export class BrandedError extends Error {
  declare static readonly brand: string;

  static override [Symbol.hasInstance](value: unknown): boolean {
    return Object.hasOwn(this, 'brand')
      ? (value as { constructor?: typeof BrandedError } | null | undefined)?.constructor?.brand === this.brand
      : super[Symbol.hasInstance](value);
  }
}
