package io.github.sessiontimer.internal.lifecycle;

import org.springframework.boot.SpringApplication;
import org.springframework.boot.builder.SpringApplicationBuilder;

/**
 * Finds out whether a context is starting as the parent of one that is still to come. A {@link
 * SpringApplicationBuilder} runs the parent from within the child's run, and leaves no other sign of it than the stack.
 */
final class AwaitedChildren {

    private static final String RUNS_THE_PARENT = "configureAsChildIfNecessary";

    private AwaitedChildren() {}

    /** Call it on the thread that refreshes the context. Returns 1 for a child, 2 if that has a child, and so on. */
    static int generations() {
        return StackWalker.getInstance().walk(frames -> (int) frames.dropWhile(frame -> !isOfSpringApplication(frame))
                .takeWhile(AwaitedChildren::isOfSpringApplication)
                .filter(frame -> frame.getMethodName().equals(RUNS_THE_PARENT))
                .count());
    }

    private static boolean isOfSpringApplication(StackWalker.StackFrame frame) {
        return frame.getClassName().equals(SpringApplication.class.getName())
                || frame.getClassName().equals(SpringApplicationBuilder.class.getName());
    }
}
