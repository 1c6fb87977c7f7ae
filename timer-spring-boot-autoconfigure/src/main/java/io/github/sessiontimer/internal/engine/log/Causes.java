package io.github.sessiontimer.internal.engine.log;

import java.lang.reflect.UndeclaredThrowableException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the chain of causes of a handler's exception. */
public final class Causes {

    private static final int MAX_DESCRIPTION_LENGTH = 1000;

    private Causes() {}

    /** Returns the exception itself, and then its causes. A chain can be a loop, which is walked once. */
    public static List<Throwable> of(Throwable failure) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        return Stream.iterate(failure, cause -> cause != null && seen.add(cause), Throwable::getCause)
                .toList();
    }

    public static boolean include(Throwable failure, Class<? extends Throwable> type) {
        return of(failure).stream().anyMatch(type::isInstance);
    }

    /** A message may repeat a huge input, which must not be copied. */
    private static String headOf(Throwable cause) {
        String message = cause.getLocalizedMessage();
        return message == null || message.length() <= 2 * MAX_DESCRIPTION_LENGTH
                ? cause.toString()
                : cause.getClass().getName() + ": " + message.substring(0, 2 * MAX_DESCRIPTION_LENGTH);
    }

    /** Leaves out the wrapper around a listener's checked exception, whose long text would crowd out the reason. */
    public static String describe(Throwable failure) {
        return of(failure).stream()
                .filter(cause -> !(cause instanceof UndeclaredThrowableException && cause.getCause() != null))
                .map(Causes::headOf)
                .collect(Collectors.joining(", caused by "))
                .codePoints()
                .limit(MAX_DESCRIPTION_LENGTH)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }
}
