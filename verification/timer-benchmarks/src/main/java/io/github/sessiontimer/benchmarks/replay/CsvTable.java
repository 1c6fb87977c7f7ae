package io.github.sessiontimer.benchmarks.replay;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.csv.CsvFactory;
import com.fasterxml.jackson.dataformat.csv.CsvParser;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Reads CSV as editors and spreadsheets save it: with any usual delimiter, and with titles above the header. */
final class CsvTable {

    /** The cells of the columns that were asked for, in that order. */
    record Row(int line, List<String> cells) {}

    private static final String DELIMITERS = ",;\t|";
    private static final String BYTE_ORDER_MARK = "\uFEFF";
    private static final int HEADER_SEARCH_LINES = 50;

    private CsvTable() {}

    static List<Row> read(String text, List<String> columns) {
        List<String> lines = text.replace(BYTE_ORDER_MARK, "").lines().toList();
        List<String> lacking = columns;
        for (int header = 0; header < Math.min(lines.size(), HEADER_SEARCH_LINES); header++) {
            for (int i = 0; i < DELIMITERS.length(); i++) {
                List<String> names = names(lines.get(header), DELIMITERS.charAt(i));
                List<String> absent = columns.stream()
                        .filter(column -> !names.contains(column))
                        .toList();
                lacking = absent.size() < lacking.size() ? absent : lacking;
                if (absent.isEmpty()) {
                    String body = String.join("\n", lines.subList(header + 1, lines.size()));
                    return select(parse(body, DELIMITERS.charAt(i), header + 1), names, columns);
                }
            }
        }
        String problem = lacking.size() > columns.size() / 2
                ? "there is no header"
                : "the header lacks " + String.join(" and ", lacking);
        throw new TraceException(problem + ". One line must name the columns " + String.join(",", columns) + ".");
    }

    private static List<String> names(String line, char delimiter) {
        try {
            return parse(line, delimiter, 0).stream()
                    .flatMap(row -> row.cells().stream())
                    .map(name -> name.toLowerCase(Locale.ROOT))
                    .toList();
        } catch (TraceException notThisDelimiter) {
            return List.of();
        }
    }

    /** Leaves out rows that have nothing in them. */
    private static List<Row> parse(String text, char delimiter, int linesBefore) {
        List<Row> rows = new ArrayList<>();
        int line = linesBefore + 1;
        try (CsvParser parser = new CsvFactory().createParser(text)) {
            parser.setSchema(CsvSchema.emptySchema().withColumnSeparator(delimiter));
            parser.enable(CsvParser.Feature.TRIM_SPACES);
            while (parser.nextToken() == JsonToken.START_ARRAY) {
                Row row = new Row(line, new ArrayList<>());
                while (parser.nextToken() == JsonToken.VALUE_STRING) {
                    line += (int)
                            parser.getText().chars().filter(c -> c == '\n').count();
                    row.cells().add(parser.getText().replace('\u00A0', ' ').strip());
                }
                line++;
                if (!row.cells().stream().allMatch(String::isEmpty)) {
                    rows.add(row);
                }
            }
            return rows;
        } catch (JsonProcessingException e) {
            throw new TraceException("line " + line + " is not CSV: check its quotes. " + e.getOriginalMessage(), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static List<Row> select(List<Row> rows, List<String> names, List<String> columns) {
        for (String column : columns) {
            if (names.indexOf(column) != names.lastIndexOf(column)) {
                throw new TraceException("the header has two columns '" + column + "'. Remove or rename one.");
            }
        }
        return rows.stream().map(row -> select(row, names, columns)).toList();
    }

    private static Row select(Row row, List<String> names, List<String> columns) {
        List<String> cells = row.cells();
        if (cells.stream().skip(names.size()).anyMatch(cell -> !cell.isEmpty())) {
            throw new TraceException("line " + row.line()
                    + " has more cells than the header. Put quotes round a value that holds the delimiter.");
        }
        return new Row(
                row.line(),
                columns.stream()
                        .map(names::indexOf)
                        .map(index -> index < cells.size() ? cells.get(index) : "")
                        .toList());
    }
}
