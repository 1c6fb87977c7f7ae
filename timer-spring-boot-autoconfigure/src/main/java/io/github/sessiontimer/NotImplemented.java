package io.github.sessiontimer;

/** The failure of a method that was added to an interface after a class of the application had implemented it. */
final class NotImplemented {

    private NotImplemented() {}

    static UnsupportedOperationException by(Object implementation, String method) {
        return new UnsupportedOperationException(
                implementation.getClass().getName() + " does not implement " + method + "(). Override it.");
    }
}
