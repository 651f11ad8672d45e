import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * Runs a main class, and exits through its shutdown hooks when a file is deleted.
 * The arguments are the file, the class, and that class's own.
 *
 * A JRE has no compiler, so the class file is kept beside this one. After a change, run:
 * javac --release 17 -g:none RunWhileFileExists.java
 */
public final class RunWhileFileExists extends Thread {
    private static final long POLL_MILLISECONDS = 200;
    private final Path file;

    private RunWhileFileExists(Path file) {
        this.file = file;
        setDaemon(true);
    }

    public static void main(String[] arguments) throws Throwable {
        new RunWhileFileExists(Path.of(arguments[0])).start();
        Object own = Arrays.copyOfRange(arguments, 2, arguments.length);
        Class.forName(arguments[1]).getMethod("main", String[].class).invoke(null, own);
    }

    @Override
    public void run() {
        while (true) {
            try {
                // A file whose state is unknown, as on a network disk that is away, is not gone.
                if (Files.notExists(file)) {
                    System.exit(0);
                }
                Thread.sleep(POLL_MILLISECONDS);
            } catch (InterruptedException | OutOfMemoryError passing) {
                // A query that fills the heap must not leave the server without a way to stop.
            }
        }
    }
}
