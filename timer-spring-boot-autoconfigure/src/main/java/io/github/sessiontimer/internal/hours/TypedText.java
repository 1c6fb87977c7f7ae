package io.github.sessiontimer.internal.hours;

import java.text.Normalizer;
import java.util.Locale;

/** Takes out of typed or pasted text the differences that mean nothing in a calendar. */
final class TypedText {

    private TypedText() {}

    /** Returns the text in lower case, with plain dashes, single spaces, and no quotes or brackets of a list. */
    static String clean(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replaceAll("\\p{Cf}", "")
                .replaceAll("[\\p{Pd}\\u2212]", "-")
                .replaceAll("[\\s\\[\\]\"'\\p{Pi}\\p{Pf}]+", " ")
                .strip();
    }
}
