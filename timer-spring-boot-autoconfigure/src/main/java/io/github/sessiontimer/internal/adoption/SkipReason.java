package io.github.sessiontimer.internal.adoption;

/** Why an entry of the old set is not adopted, and stays where it is. */
enum SkipReason {
    JAVA_SERIALIZED("its member is Java-serialized, which is never read. Have the old code write ids as strings"),
    NO_SESSION_ID("its member is no session id, which is 1 to 512 bytes of UTF-8"),
    BROKEN_QUOTES("its member is ambiguous: it is in quotes, but is no JSON string"),
    TWO_SPELLINGS("it is ambiguous: the set has the same id both plain and JSON-quoted. Remove one of the two"),
    SCORE("its score is implausible: neither as seconds nor as milliseconds since 1970 is it within 10 years of now");

    final String cause;

    SkipReason(String cause) {
        this.cause = cause;
    }
}
