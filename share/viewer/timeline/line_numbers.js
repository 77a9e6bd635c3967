// The lines that are shown lie side by side, at positions that change with the choice of ranks and
// threads. The URL has their numbers among all the lines of the run, which never change.

export class LineNumbers {
    /** @param {string} present For each line of the run, "1" if it is shown. */
    constructor(present) {
        this.present = present;
        /** @type {number[]} By position. */
        this.numbers = [];
        /** By number, how many shown lines come before it. */
        this.positions = new Uint32Array(present.length + 1);
        for (let number = 0; number < present.length; number++) {
            if (present[number] === "1") this.numbers.push(number);
            this.positions[number + 1] = this.numbers.length;
        }
    }

    /**
     * Both directions keep the fraction of a line.
     * @param {number} position
     * @param {boolean} [isEnd] It then belongs to the line before it.
     */
    numberAt(position, isEnd = false) {
        const line = isEnd ? Math.ceil(position) - 1 : Math.floor(position);
        return (this.numbers[line] ?? line) + position - line;
    }

    /**
     * A line that is not shown has the position of the next one that is.
     * @param {number} number
     */
    positionOf(number) {
        const line = Math.max(0, Math.min(this.present.length, Math.floor(number)));
        return this.positions[line] + (this.present[line] === "1" ? number - line : 0);
    }
}
