/** A growing list of 32-bit integers, outside the JavaScript heap. Whatever was never set is 0. */
export class IntList {
  /** Longer than the list, and replaced when that grows. */
  data = new Int32Array(256);
  length = 0;

  push(value: number): void {
    if (this.length === this.data.length) this.#widen(this.length + 1);
    this.data[this.length++] = value;
  }

  growTo(length: number): void {
    if (length > this.data.length) this.#widen(length);
    this.length = Math.max(this.length, length);
  }

  #widen(least: number): void {
    const wider = new Int32Array(Math.max(least, this.data.length * 2));
    wider.set(this.data);
    this.data = wider;
  }
}
