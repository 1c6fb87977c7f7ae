package io.github.sessiontimer.faults;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.slf4j.LoggerFactory;

/** The warnings and errors of this JVM. Tests run side by side, so each looks for its own address or namespace. */
final class Logs {

    private static final Queue<String> warnings = new ConcurrentLinkedQueue<>();

    private Logs() {}

    static synchronized void capture() {
        Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        if (root.getAppender("faults") != null) {
            return;
        }
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                if (event.getLevel().isGreaterOrEqual(Level.WARN)) {
                    warnings.add(event.getFormattedMessage() + ThrowableProxyUtil.asString(event.getThrowableProxy()));
                }
            }
        };
        appender.setName("faults");
        appender.start();
        root.setLevel(Level.INFO);
        root.addAppender(appender);
    }

    static List<String> warningsAbout(Object subject) {
        return warnings.stream()
                .filter(text -> text.contains(subject.toString()))
                .toList();
    }
}
