// All the time is inside Eigen, below expressions whose outermost calls do none of the work.
#include <Eigen/Dense>
#include <cstdio>

int main()
{
    Eigen::MatrixXd a = Eigen::MatrixXd::Random(400, 400);
    Eigen::VectorXd b = Eigen::VectorXd::Random(400);
    double sum = 0;
    for (int i = 0; i < 12; i++) {
        Eigen::MatrixXd square = a * a; // the product
        sum += square(i, i);
    }
    for (int i = 0; i < 24; i++)
        sum += a.lu().solve(b).norm(); // the solve
    std::printf("%g\n", sum);
}
