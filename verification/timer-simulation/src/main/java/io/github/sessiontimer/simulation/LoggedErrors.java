package io.github.sessiontimer.simulation;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import io.github.sessiontimer.simulation.world.Journal;
import org.slf4j.LoggerFactory;

/** The engine logs its own exceptions and goes on. Here they end the run, and nothing else is logged. */
final class LoggedErrors extends UnsynchronizedAppenderBase<ILoggingEvent> {

    private static final ThreadLocal<Journal> JOURNAL = new ThreadLocal<>();

    static {
        LoggedErrors appender = new LoggedErrors();
        appender.start();
        Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
        root.detachAndStopAllAppenders();
        root.setLevel(Level.ERROR);
        root.addAppender(appender);
    }

    /** It holds for the calling thread. */
    static void sendTo(Journal journal) {
        JOURNAL.set(journal);
    }

    @Override
    protected void append(ILoggingEvent event) {
        if (event.getThrowableProxy() instanceof ThrowableProxy thrown) {
            JOURNAL.get().fail(thrown.getThrowable());
        }
    }
}
