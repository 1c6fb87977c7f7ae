package io.github.sessiontimer.internal.hours;

import java.text.Normalizer;
import java.util.Locale;
import java.util.regex.Pattern;

/** Takes out of typed or pasted text the differences that mean nothing in a calendar. */
final class TypedText {

    /** Spring Boot reads a .properties file as ISO-8859-1, which makes three characters of a dash in UTF-8. */
    private static final Pattern MISREAD_DASH = Pattern.compile("\\xE2\\x80[\\x90-\\x95]");

    private TypedText() {}

    /** Returns the text in lower case, with plain dashes, single spaces, and no quotes or brackets of a list. */
    static String clean(String text) {
        return Normalizer.normalize(MISREAD_DASH.matcher(text).replaceAll("-"), Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replaceAll("\\p{Cf}", "")
                .replaceAll("[\\p{Pd}\\u2212]", "-")
                .replaceAll("[\\s\\[\\]\"'\\p{Pi}\\p{Pf}]+", " ")
                .strip();
    }
}
