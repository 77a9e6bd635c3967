// Prints its pid after some time in one compiled method. With an argument, it then waits for its end.
public class Spin {
    static long fib(int n) {
        return n < 2 ? n : fib(n - 1) + fib(n - 2);
    }

    public static void main(String[] arguments) throws InterruptedException {
        if (fib(41) > 0)
            System.out.println(ProcessHandle.current().pid());
        if (arguments.length > 0)
            Thread.sleep(100000);
    }
}
