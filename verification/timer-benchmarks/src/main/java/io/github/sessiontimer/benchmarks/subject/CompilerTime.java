package io.github.sessiontimer.benchmarks.subject;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** How long this JVM's JIT compilers have worked. */
final class CompilerTime {

    private static final Path THREADS = Path.of("/proc/self/task");

    private CompilerTime() {}

    /**
     * The JVM counts a compilation only when it ends, so one that takes seconds looks like a quiet compiler. Where Linux
     * gives the threads' own CPU time, that is used instead.
     */
    static long millis() {
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(THREADS)) {
            long nanos = 0;
            for (Path thread : threads) {
                nanos += nanosIfCompiler(thread);
            }
            return nanos / 1_000_000;
        } catch (IOException notLinux) {
            return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
        }
    }

    private static long nanosIfCompiler(Path thread) {
        try {
            if (!Files.readString(thread.resolve("comm")).contains("CompilerThre")) {
                return 0;
            }
            String statistics = Files.readString(thread.resolve("schedstat"));
            return Long.parseLong(statistics.substring(0, statistics.indexOf(' ')));
        } catch (IOException ended) {
            return 0;
        }
    }
}
