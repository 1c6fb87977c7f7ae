package io.github.sessiontimer.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The program behind {@code scripts/plant-bugs}. It patches a copy of one source file at a time. */
@CommandLine.Command(
        name = "scripts/plant-bugs",
        description = "Plants each bug of planted-bugs.txt in a copy of the library, and tells which seed catches it.")
public final class PlantBugs implements Callable<Integer> {

    private static final Path SOURCES = Path.of(
            System.getProperty("project.root", "."),
            "timer-spring-boot-autoconfigure/src/main/java/io/github/sessiontimer/internal");
    private static final Pattern CAUGHT = Pattern.compile("(?m)^seed (\\d+) FAILED: (.*)");
    private static final long MAX_MINUTES = 20;

    private record Bug(String name, String file, String right, String wrong) {

        /** Line breaks play no part, so that formatting the source does not outdate the bug. */
        String plantIn(String source) {
            String tokens = Pattern.compile("\\w+|\\S")
                    .matcher(right)
                    .results()
                    .map(token -> Pattern.quote(token.group()))
                    .collect(Collectors.joining("\\s*"));
            Matcher place = Pattern.compile(tokens).matcher(source);
            if (place.results().count() != 1) {
                throw new IllegalStateException(
                        file + " does not have this exactly once. Update planted-bugs.txt: " + right);
            }
            return place.replaceFirst(Matcher.quoteReplacement(wrong));
        }
    }

    @Parameters(paramLabel = "TEXT", description = "Only the bugs whose name or file has one of these.")
    private List<String> filters = List.of("");

    @Option(names = "--seeds", paramLabel = "N", description = "Try the seeds from 1 to this. Default: 99.")
    private int seeds = 99;

    @Option(names = "--no-build", description = "Use the last build.")
    boolean noBuild;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Show this text.")
    boolean help;

    public static void main(String[] args) {
        System.exit(new CommandLine(new PlantBugs()).execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        int missed = 0;
        for (Bug bug : bugs()) {
            if (filters.stream().anyMatch((bug.name + bug.file)::contains)) {
                Path copy = Files.createTempDirectory("planted-bug");
                try {
                    Matcher caught = CAUGHT.matcher(simulate(bug, copy));
                    boolean isCaught = caught.find();
                    missed += isCaught ? 0 : 1;
                    System.out.println(
                            isCaught
                                    ? "seed " + caught.group(1) + "\t" + bug.name + "\t" + caught.group(2)
                                    : "MISSED\t" + bug.name);
                } catch (IllegalStateException outdated) {
                    missed++;
                    System.out.println("OUTDATED\t" + bug.name + "\t" + outdated.getMessage());
                } finally {
                    FileSystemUtils.deleteRecursively(copy);
                }
            }
        }
        return missed == 0 ? 0 : 1;
    }

    private static List<Bug> bugs() throws IOException {
        try (InputStream list = PlantBugs.class.getResourceAsStream("/planted-bugs.txt")) {
            return Stream.of(new String(list.readAllBytes(), UTF_8).split("\n\n", 0))
                    .filter(paragraph -> !paragraph.startsWith("#"))
                    .map(paragraph -> paragraph.lines().toList())
                    .map(lines -> new Bug(
                            lines.get(0),
                            lines.get(1),
                            lines.get(2).substring(1),
                            lines.get(3).substring(1)))
                    .toList();
        }
    }

    /** Returns what the simulation prints, with the patched classes ahead of the library's. */
    private String simulate(Bug bug, Path copy) throws IOException, InterruptedException {
        Path original = SOURCES.resolve(bug.file);
        Path patched = Files.writeString(copy.resolve(original.getFileName()), bug.plantIn(Files.readString(original)));
        String classPath = System.getProperty("java.class.path");
        if (ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-nowarn",
                                "-cp",
                                classPath,
                                "-d",
                                copy.toString(),
                                patched.toString())
                != 0) {
            throw new IllegalStateException("It does not compile. Update planted-bugs.txt.");
        }
        Path output = copy.resolve("output");
        Process simulation = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-XX:+UseSerialGC",
                        "-Xmn400m",
                        "-cp",
                        copy + File.pathSeparator + classPath,
                        Simulate.class.getName(),
                        "--seeds",
                        "1.." + seeds)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            simulation.waitFor(MAX_MINUTES, TimeUnit.MINUTES);
        } finally {
            simulation.destroyForcibly();
        }
        return Files.readString(output);
    }
}
