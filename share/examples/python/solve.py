"""Fills a matrix in Python and has numpy solve the linear system, several times."""
import numpy


class Model:
    def __init__(self, size: int) -> None:
        self.size = size
        self.matrix = numpy.empty((size, size))

    def fill(self, shift: float) -> None:
        for i in range(self.size):
            for j in range(self.size):
                self.matrix[i, j] = 1 / (shift + abs(i - j))

    def solve(self) -> float:
        return float(numpy.linalg.solve(self.matrix, numpy.ones(self.size))[0])


model = Model(700)
for step in range(1, 11):
    model.fill(1 / step)
    print(model.solve())
