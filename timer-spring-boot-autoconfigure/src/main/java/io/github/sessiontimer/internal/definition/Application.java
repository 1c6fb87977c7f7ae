package io.github.sessiontimer.internal.definition;

/**
 * The application that an instance belongs to. Several can share a namespace, and each has its own timers.
 *
 * @param id its name or, if it has none, a question mark and the name of its main class; empty if it has neither
 * @param claimsNamespace whether its namespace is only the fallback, which it must not share with another application
 */
public record Application(String id, boolean claimsNamespace) {

    public static final Application UNKNOWN = new Application("", false);

    /** {@code name} and {@code mainClass} are empty where there is none. */
    public static Application of(String name, String mainClass, boolean choseNamespace) {
        if (!name.isEmpty() || mainClass.isEmpty()) {
            return new Application(name, false);
        }
        // Where the namespace was chosen, a class that is renamed stays the same application.
        return choseNamespace ? UNKNOWN : new Application("?" + mainClass, true);
    }
}
