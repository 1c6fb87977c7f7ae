package io.github.sessiontimer.internal.store.redis.script;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.codec.Base16;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A Lua command, bundled with the modules that it includes, since Redis takes a script as one text.
 *
 * <p>Each module becomes a branch of one function, so no file sees another's locals, and a module that a call does not
 * use costs it nothing. {@code include('lib/name')} runs that branch at its first use, and returns the module's table.
 */
public final class Script {

    private static final Pattern INCLUDE = Pattern.compile("\\binclude\\('([\\w/-]+)'\\)");

    /** How Redis names a line in an error, with or without a space, depending on its version. */
    private static final Pattern PLACE = Pattern.compile("user_script: ?(\\d{1,6})");

    private static final String LOADER = """
            local modules, runModule = {}, nil
            local function include(name)
              if not modules[name] then modules[name] = runModule(name) end
              return modules[name]
            end
            function runModule(moduleName)
            """;

    private final String source;
    private final String digest;

    /** The file and line that each line of the source comes from. */
    private final List<String> origins;

    private Script(List<Line> lines) {
        this.source = lines.stream().map(Line::text).collect(Collectors.joining("\n"));
        this.digest = Base16.digest(source.getBytes(UTF_8));
        this.origins = lines.stream().map(Line::origin).toList();
    }

    private record Line(String text, String origin) {}

    /** Reads {@code commands/<command>.lua}, and what it includes, from this directory of the class path. */
    public static Script load(String directory, String command) {
        return load(directory, command, directory);
    }

    /** The same for a command whose modules are in another directory. */
    public static Script load(String directory, String command, String modulesDirectory) {
        String name = "commands/" + command;
        String text = read(directory, name);
        Map<String, String> modules = new LinkedHashMap<>();
        collectIncludes(modulesDirectory, text, modules);

        List<Line> lines = new ArrayList<>();
        LOADER.lines().forEach(line -> lines.add(new Line(line, "the loader")));
        modules.forEach((module, body) -> {
            lines.add(new Line("if moduleName == '" + module + "' then", module + ".lua"));
            lines.addAll(linesOf(module, body));
            lines.add(new Line("end", module + ".lua"));
        });
        lines.add(new Line("end", "the loader"));
        lines.addAll(linesOf(name, text));
        return new Script(lines);
    }

    private static void collectIncludes(String directory, String text, Map<String, String> modules) {
        INCLUDE.matcher(text).results().map(include -> include.group(1)).forEach(module -> {
            if (!modules.containsKey(module)) {
                String body = read(directory, module);
                modules.put(module, body);
                collectIncludes(directory, body, modules);
            }
        });
    }

    private static List<Line> linesOf(String name, String text) {
        List<Line> lines = new ArrayList<>();
        text.lines().forEach(line -> lines.add(new Line(line, name + ".lua:" + (lines.size() + 1))));
        return lines;
    }

    private static String read(String directory, String name) {
        String path = "/" + directory + "/" + name + ".lua";
        try (InputStream in = Script.class.getResourceAsStream(path)) {
            return new String(Objects.requireNonNull(in, path + " is missing").readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    String source() {
        return source;
    }

    String digest() {
        return digest;
    }

    /** Adds the file and line to each place that an error from Redis names in the bundled text. */
    String locate(String error) {
        return PLACE.matcher(error).replaceAll(place -> {
            int line = Integer.parseInt(place.group(1));
            String origin = line >= 1 && line <= origins.size() ? " (" + origins.get(line - 1) + ")" : "";
            return Matcher.quoteReplacement(place.group() + origin);
        });
    }
}
