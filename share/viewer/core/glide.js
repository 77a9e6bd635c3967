// Moves a range smoothly towards where it is wanted, so that the eye can follow a zoom.

const HALF_LIFE_MS = 28;
const still = matchMedia("(prefers-reduced-motion: reduce)");

export class Glide {
    low = 0;
    high = 1;
    #target = [0, 1];
    #lastStep = 0;

    /**
     * @param {number} low
     * @param {number} high
     * @param {boolean} jump
     */
    aim(low, high, jump) {
        if (!this.moving) this.#lastStep = performance.now();
        this.#target = [low, high];
        if (jump || still.matches) [this.low, this.high] = this.#target;
    }

    get moving() {
        return this.low !== this.#target[0] || this.high !== this.#target[1];
    }

    /** Call before each frame. Returns whether another is needed. */
    step() {
        const now = performance.now();
        const left = 0.5 ** ((now - this.#lastStep) / HALF_LIFE_MS);
        const [low, high] = this.#target;
        this.#lastStep = now;
        this.low = low + (this.low - low) * left;
        this.high = high + (this.high - high) * left;
        if (Math.abs(this.low - low) + Math.abs(this.high - high) < (high - low) / 500)
            [this.low, this.high] = this.#target;
        return this.moving;
    }
}
