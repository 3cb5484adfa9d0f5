#include "bunshin/control.h"
#include "bunshin/explain.h"
#include "support/figure.h"

namespace bunshin::test {
namespace {

ControllerDef waiting_for(const std::string& when, std::vector<ParameterDef> parameters) {
    return {.parameters = std::move(parameters),
            .triggers = {"go"},
            .layers = {{.name = "base", .states = {{"off"}, {"on"}}, .transitions = {{.to = "on", .when = {when}}}}},
            .waiting_triggers = {{"queued", 1}},
            .windows = {{"cancel", "punch"}}};
}

class Conditions : public WorldTest {
protected:
    bool fires(const std::string& when, std::vector<ParameterDef> parameters) {
        const CloneId clone = spawn_with(waiting_for(when, std::move(parameters)));
        const Verdict foretold = value_of(explain_machine(world, clone)).transitions[0].verdict;
        run(1);
        const bool fired = value_of(world.state(clone)) == "on";
        EXPECT_EQ(foretold == Verdict::fires, fired) << when;
        world.destroy(clone);
        return fired;
    }
    static Status compiled(const std::string& when) { return make_controller(figure(), waiting_for(when, {{"a"}})); }
};

struct Sentence {
    std::string text;
    bool value = false;
    int binding = 0;  ///< From `or`, through `and`, to what needs no brackets.
};

/// Of parameters "p0" to "p2", whose values are their numbers.
Sentence random_sentence(Random& random, int depth) {
    const auto part = [&](int binding) {
        Sentence inner = random_sentence(random, depth - 1);
        if (inner.binding < binding || random.below(5) == 0) inner.text = "(" + inner.text + ")";
        return inner;
    };
    const std::uint32_t kind = depth == 0 ? 3 + random.below(2) : random.below(5);
    if (kind < 2) {
        const Sentence a = part(static_cast<int>(kind)), b = part(static_cast<int>(kind));
        return {a.text + (kind == 0 ? " or " : " and ") + b.text, kind == 0 ? a.value || b.value : a.value && b.value,
                static_cast<int>(kind)};
    }
    if (kind == 2) {
        const Sentence inner = part(2);
        return {"not " + inner.text, !inner.value, 2};
    }
    const std::uint32_t a = random.below(3), b = random.below(3), sign = random.below(6), form = random.below(3);
    if (kind == 3) return {"p" + std::to_string(a), a != 0, 2};
    const char* const signs[] = {"<", " <= ", ">", " >= ", "==", " != "};
    const bool values[] = {(a < b), a <= b, (a > b), a >= b, a == b, a != b};
    return {(form == 0 ? "" : "p") + std::to_string(a) + signs[sign] + (form == 1 ? "" : "p") + std::to_string(b),
            values[sign], 2};
}

TEST_F(Conditions, AgreeWithCppOnRandomSentences) {
    Random random(1);
    for (int i = 0; i < 600; ++i) {
        const Sentence sentence = random_sentence(random, i % 5);
        ASSERT_EQ(fires(sentence.text, {{"p0", 0}, {"p1", 1}, {"p2", 2}}), sentence.value) << sentence.text;
    }
}

TEST_F(Conditions, TakeAnyNameAloneOrAgainstANumberAndInQuotesElsewhere) {
    for (const std::string name : {"not", "and", "not a", "a or b", "left hand", "(a)", "3", "a&b", "épée"}) {
        const std::vector<ParameterDef> parameters{{name, 2}, {"a", 1}, {"b", 0}};
        EXPECT_TRUE(fires(name, parameters)) << name;
        EXPECT_TRUE(fires(name + " == 2", parameters)) << name;
        EXPECT_FALSE(fires(name + ">2", parameters)) << name;
        EXPECT_TRUE(fires("'" + name + "' > a and not b", parameters)) << name;
    }
    EXPECT_TRUE(fires("it's > 1", {{"it's", 2}}));
    EXPECT_TRUE(fires("note and android\n\tor order", {{"note", 1}, {"android", 1}, {"order"}}));
    EXPECT_TRUE(fires("go == 0", {}));
    EXPECT_TRUE(fires(std::string(2000, 'n'), {{std::string(2000, 'n'), 1}}));
}

TEST_F(Conditions, SayWhatTheyNeededWhere) {
    const char* const cases[][2] = {
        {"", "'' ends where it needs a parameter, a trigger, a window, a number, 'not' or '('"},
        {"a and", "ends where it needs a parameter"},
        {"a && go", "has '&& go' where it needs 'and', 'or' or its end"},
        {"!go", "has '!go' where it needs a parameter, a trigger, a window, a number, 'not' or '('"},
        {"(a or go", "ends where it needs 'and', 'or' or ')'"},
        {"a = 1", "the comparisons are '<=', '>=', '==', '!=', '<' and '>'"},
        {"0 < a < 1", "has '< 1' where it needs 'and'"},
        {"a > or", "has 'or' where it needs a parameter or a number"},
        {"'a", "ends where it needs a closing quote"},
        {"1 < 2", "compares two numbers"},
        {"a > 1e20", "the number in a condition must be"},
        {"go and cancle", "no parameter, trigger or window named 'cancle' in the controller; it has 'cancel'"},
        {"a < b", "no parameter or trigger named 'b'"},
        {"cancel > 0", "'cancel' has no number to compare"},
        {"queued == 1", "'queued' has no number to compare"},
    };
    for (const auto& [when, message] : cases) EXPECT_TRUE(fails_with(compiled(when), message));
}

TEST_F(Conditions, HaveLimitsOfLengthAndNesting) {
    const auto nested = [](std::size_t depth) { return std::string(depth, '(') + "a" + std::string(depth, ')'); };
    EXPECT_TRUE(succeeds(compiled(nested(16))));
    EXPECT_TRUE(fails_with(compiled(nested(17)), "at most 16 deep"));
    EXPECT_TRUE(fails_with(compiled("not " + nested(16)), "at most 16 deep"));
    EXPECT_TRUE(succeeds(compiled("a or" + std::string(994, ' ') + "go")));
    EXPECT_TRUE(fails_with(compiled("a or" + std::string(995, ' ') + "go"), "at most 1000 bytes, not 1001"));
    EXPECT_EQ(compiled(nested(100000)).error().code, ErrorCode::limit_exceeded);
}

}  // namespace
}  // namespace bunshin::test
