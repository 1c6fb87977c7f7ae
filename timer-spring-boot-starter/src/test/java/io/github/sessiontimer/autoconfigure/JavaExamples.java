package io.github.sessiontimer.autoconfigure;

import io.github.sessiontimer.autoconfigure.Page.Block;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import org.springframework.util.ClassUtils;

/** Compiles the Java blocks of one page together, adding the imports that the documentation leaves out. */
final class JavaExamples {

    /** A type is imported from the first of these that has it. No internal package belongs here. */
    private static final List<String> PACKAGES = List.of(
            "java.lang",
            "io.github.sessiontimer",
            "io.github.sessiontimer.test",
            "org.junit.jupiter.api",
            "org.slf4j",
            "org.springframework.beans.factory.annotation",
            "org.springframework.boot",
            "org.springframework.boot.autoconfigure",
            "org.springframework.boot.test.context",
            "org.springframework.context",
            "org.springframework.context.annotation",
            "org.springframework.context.event",
            "org.springframework.core",
            "org.springframework.data.redis.connection",
            "org.springframework.data.redis.connection.lettuce",
            "org.springframework.data.redis.core",
            "org.springframework.stereotype",
            "org.springframework.test.context.bean.override.mockito",
            "org.springframework.jdbc.core",
            "org.springframework.transaction.annotation",
            "org.springframework.web.bind.annotation",
            "reactor.core.publisher",
            "java.sql",
            "javax.sql",
            "java.time",
            "java.util",
            "java.util.concurrent",
            "java.util.function");

    private static final String STATIC_IMPORTS =
            "import static org.assertj.core.api.Assertions.*; import static org.mockito.Mockito.*; ";
    private static final Pattern TYPE_NAME = Pattern.compile("\\b[A-Z]\\w+");

    private JavaExamples() {}

    /** Returns each error with its line on the page. */
    static List<String> errorsIn(List<Block> blocks, Path output) {
        Set<String> declared =
                blocks.stream().flatMap(block -> block.declaredTypes().stream()).collect(Collectors.toSet());
        List<Source> sources = blocks.stream()
                .map(block -> new Source(block, importsOf(block, declared)))
                .toList();
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        List<String> options =
                List.of("-proc:none", "-d", output.toString(), "-classpath", System.getProperty("java.class.path"));
        ToolProvider.getSystemJavaCompiler()
                .getTask(null, null, diagnostics, options, null, sources)
                .call();
        return diagnostics.getDiagnostics().stream()
                .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
                .map(JavaExamples::describe)
                .toList();
    }

    private static String importsOf(Block block, Set<String> declared) {
        return TYPE_NAME
                .matcher(block.text())
                .results()
                .map(MatchResult::group)
                .distinct()
                .filter(name -> !declared.contains(name))
                .flatMap(name -> PACKAGES.stream()
                        .map(inPackage -> inPackage + "." + name)
                        .filter(type -> ClassUtils.isPresent(type, null))
                        .limit(1))
                .map(type -> "import " + type + "; ")
                .collect(Collectors.joining("", STATIC_IMPORTS, ""));
    }

    private static String describe(Diagnostic<? extends JavaFileObject> error) {
        String place = error.getSource() instanceof Source source
                ? source.block.page() + ":" + (source.block.line() + error.getLineNumber())
                : "javac";
        return place + ": " + error.getMessage(null);
    }

    private static final class Source extends SimpleJavaFileObject {

        private final Block block;
        private final String imports;

        Source(Block block, String imports) {
            super(URI.create("example:///line" + block.line() + ".java"), Kind.SOURCE);
            this.block = block;
            this.imports = imports;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return "package example; " + imports + block.text();
        }

        @Override
        public boolean isNameCompatible(String simpleName, Kind kind) {
            return block.declaredTypes().contains(simpleName);
        }
    }
}
