package io.github.sessiontimer.benchmarks.soak;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.tools.JavaCompiler;
import javax.tools.ToolProvider;

/**
 * A change to one file of the library, for a directory that comes before the library on the class path.
 *
 * @param file a Java source or a script, from the package {@code internal}
 */
record LibraryPatch(String name, String file, String original, String replacement) {

    private static final String MODULE = "timer-spring-boot-autoconfigure";
    private static final String INTERNAL = "io/github/sessiontimer/internal/";

    /** Writes the patched file under this root, compiles it if it is Java, and returns the script or the class. */
    Path writeTo(Path root) throws IOException {
        boolean isJava = file.endsWith(".java");
        Path source = module().resolve(isJava ? "src/main/java" : "src/main/resources")
                .resolve(INTERNAL + file);
        Path copy = root.resolve(INTERNAL + file);
        Files.createDirectories(copy.getParent());
        Files.writeString(copy, applyTo(Files.readString(source)));
        if (!isJava) {
            return copy;
        }
        compile(copy, root);
        return root.resolve(INTERNAL + file.replace(".java", ".class"));
    }

    private String applyTo(String source) {
        int at = source.indexOf(original);
        if (at < 0 || at != source.lastIndexOf(original)) {
            throw new IllegalStateException("%s no longer applies: %s must hold \"%s\" exactly once. Update the patch."
                    .formatted(name, file, original));
        }
        return source.replace(original, replacement);
    }

    private void compile(Path source, Path root) {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new IllegalStateException(name + " has to be compiled, and this Java has no compiler. Use a JDK.");
        }
        String[] arguments = {
            "-proc:none",
            "-implicit:none",
            "-parameters",
            "-encoding",
            "UTF-8",
            "-cp",
            System.getProperty("java.class.path"),
            "-d",
            root.toString(),
            source.toString()
        };
        ByteArrayOutputStream messages = new ByteArrayOutputStream();
        if (compiler.run(null, messages, messages, arguments) != 0) {
            throw new IllegalStateException("%s no longer compiles. Update the patch.%n%s"
                    .formatted(name, messages.toString(Charset.defaultCharset())));
        }
    }

    /** The script names the project's root. A test runs in a module below it. */
    private static Path module() {
        Path start = Path.of(System.getProperty("project.root", "")).toAbsolutePath();
        for (Path directory = start; directory != null; directory = directory.getParent()) {
            if (Files.isDirectory(directory.resolve(MODULE))) {
                return directory.resolve(MODULE);
            }
        }
        throw new IllegalStateException("No " + MODULE + " is in or above " + start + ". Run scripts/soak.");
    }
}
