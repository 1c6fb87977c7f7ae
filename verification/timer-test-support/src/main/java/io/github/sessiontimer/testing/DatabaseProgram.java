package io.github.sessiontimer.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The program of a database server.
 *
 * @param tree the directory into which scripts/test has unpacked it with its libraries, or null if it is installed
 */
record DatabaseProgram(Path file, @Nullable Path tree) {

    static DatabaseProgram find(String name) {
        return lookFor(name)
                .orElseThrow(
                        () -> new IllegalStateException(name + " is missing. Run scripts/test, which installs it."));
    }

    /** Looks on the PATH, where Debian installs the program, and in {@code .tools}. */
    static Optional<DatabaseProgram> lookFor(String name) {
        List<Path> directories = new ArrayList<>();
        Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(Path::of)
                .forEach(directories::add);
        directories.addAll(debianDirectories(Path.of("/")));
        Optional<DatabaseProgram> found = in(directories, name, null);
        Path project = Path.of(System.getProperty("project.root", "")).toAbsolutePath();
        for (; found.isEmpty() && project != null; project = project.getParent()) {
            Path tree = project.resolve(".tools").resolve(name);
            found = in(debianDirectories(tree), name, tree);
        }
        return found;
    }

    private static Optional<DatabaseProgram> in(List<Path> directories, String name, @Nullable Path tree) {
        return directories.stream()
                .map(directory -> directory.resolve(name))
                .filter(Files::isExecutable)
                .findFirst()
                .map(file -> new DatabaseProgram(realPath(file), tree));
    }

    private static List<Path> debianDirectories(Path root) {
        return Stream.concat(
                        Stream.of(root.resolve("usr/sbin")),
                        children(root.resolve("usr/lib/postgresql")).map(version -> version.resolve("bin")))
                .toList();
    }

    /** Returns a command that runs this program, or one beside it. */
    ProcessBuilder command(List<String> prefix, String name, List<String> arguments) {
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(prefix));
        builder.command().add(file.resolveSibling(name).toString());
        builder.command().addAll(arguments);
        if (tree != null) {
            builder.environment()
                    .put(
                            "LD_LIBRARY_PATH",
                            Stream.of(tree.resolve("usr/lib"), tree.resolve("lib"))
                                    .flatMap(lib -> Stream.concat(Stream.of(lib), children(lib)))
                                    .map(Path::toString)
                                    .collect(Collectors.joining(":")));
        }
        return builder;
    }

    /** Returns a copy in this directory if the program lies where another user cannot reach it, as under /root. */
    DatabaseProgram reachableByOthers(Path directory) {
        try {
            for (Path parent = file; tree != null && parent != null; parent = parent.getParent()) {
                if (!Files.getPosixFilePermissions(parent).contains(PosixFilePermission.OTHERS_EXECUTE)) {
                    Path copy = directory.resolve("program");
                    new ChildProcess(new ProcessBuilder("cp", "-RP", tree.toString(), copy.toString())).awaitExit();
                    return new DatabaseProgram(copy.resolve(realPath(tree).relativize(file)), copy);
                }
            }
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Stream<Path> children(Path directory) {
        File[] files = directory.toFile().listFiles(File::isDirectory);
        return files == null ? Stream.of() : Arrays.stream(files).map(File::toPath);
    }

    private static Path realPath(Path path) {
        try {
            return path.toRealPath();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
