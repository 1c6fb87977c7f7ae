package io.github.sessiontimer.benchmarks;

import picocli.CommandLine.Option;

/** The options that every script of this module takes. */
@SuppressWarnings("unused") // The script acts on the one, and Picocli on the other.
public final class ScriptOptions {

    @Option(names = "--no-build", description = "Uses what the last run built.")
    private boolean noBuild;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this.")
    private boolean help;
}
