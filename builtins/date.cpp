// Date (21.4).
#include "builtins/date.h"

#include <ctime>

#include "builtins/calendar.h"
#include "builtins/support.h"

namespace shoal {
namespace {

enum class Clock : uint8_t { Local, Utc };

double current_time() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  const int64_t milliseconds = now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
  return static_cast<double>(milliseconds);
}

std::string format_local_date(double time) { return format_local_day(time) + " " + format_local_time(time); }

// 21.4.1.30 MakeFullYear
double full_year(double year) { return year > -1 && year < 100 ? 1900 + std::trunc(year) : year; }

Result<double> join_arguments(Runtime& rt, const CallInfo& info) {
  DateFields fields{NAN, 0, 1};
  for (uint32_t i = 0; i < std::min<uint32_t>(info.count, kWeekday); ++i) fields[i] = TRY(to_number(rt, info[i]));
  fields[kYear] = full_year(fields[kYear]);
  return join_time(fields);
}

Result<double> time_from_arguments(Runtime& rt, const CallInfo& info) {
  if (info.count == 0) return current_time();
  if (info.count > 1) return local_to_utc(TRY(join_arguments(rt, info)));
  if (const auto* date = info[0].try_as<DateObject>()) return date->time.as_number();
  const Value primitive = TRY(to_primitive(rt, info[0]));
  return primitive.is_string() ? parse_date(primitive.as<String>()->to_utf8(rt)) : to_number(rt, primitive);
}

Value set_time(DateObject* date, double time) { return date->time = Value::number(clip_time(time)); }

// 21.4.2.1
Result<Value> date_constructor(Runtime& rt, const CallInfo& info) {
  if (!info.is_construct()) return ascii_string(rt, format_local_date(current_time()));
  const double time = TRY(time_from_arguments(rt, info));
  DateObject* date = TRY(create_from_constructor<DateObject>(rt, info, Intrinsic::DatePrototype));
  set_time(date, time);
  return date;
}

// 21.4.3.1
Result<Value> date_now(Runtime&, const CallInfo&) { return Value::number(current_time()); }

// 21.4.3.2
Result<Value> date_parse(Runtime& rt, const CallInfo& info) {
  return Value::number(parse_date(TRY(to_string(rt, info[0]))->to_utf8(rt)));
}

// 21.4.3.4
Result<Value> date_utc(Runtime& rt, const CallInfo& info) {
  return Value::number(clip_time(TRY(join_arguments(rt, info))));
}

// 21.4.4.10 getTime, 21.4.4.44 valueOf
Result<Value> date_get_time(Runtime& rt, const CallInfo& info) { return TRY(this_as<DateObject>(rt, info))->time; }

DateFields split_on(Clock clock, double time) {
  return split_time(clock == Clock::Local ? time + zone_at(time).offset : time);
}

// 21.4.4.2 to 21.4.4.19, and B.2.3.1 getYear
template <DateField kField, Clock kClock, int kOrigin = 0>
Result<Value> date_get(Runtime& rt, const CallInfo& info) {
  const double time = TRY(date_get_time(rt, info)).as_number();
  return Value::number(std::isnan(time) ? time : split_on(kClock, time)[kField] - kOrigin);
}

// 21.4.4.11
Result<Value> date_get_timezone_offset(Runtime& rt, const CallInfo& info) {
  const double time = TRY(date_get_time(rt, info)).as_number();
  return Value::number(std::isnan(time) ? time : 0 - zone_at(time).offset / kMillisecondsPerMinute);
}

// A setter takes its own field and the smaller ones of the day or of the clock.
constexpr uint8_t fields_taken(DateField first) { return (first <= kDay ? kHour : kWeekday) - first; }

// 21.4.4.20 to 21.4.4.34, and B.2.3.2 setYear
Result<Value> set_fields(Runtime& rt, const CallInfo& info, DateField first, Clock clock, bool is_set_year) {
  DateObject* date = TRY(this_as<DateObject>(rt, info));
  const double time = date->time.as_number();
  DateFields fields = std::isnan(time) ? split_time(0) : split_on(clock, time);
  const uint32_t count = is_set_year ? 1 : std::clamp<uint32_t>(info.count, 1, fields_taken(first));
  for (uint32_t i = 0; i < count; ++i) fields[first + i] = TRY(to_number(rt, info[i]));
  if (std::isnan(time) && first != kYear) return Value::nan();
  if (is_set_year) fields[kYear] = full_year(fields[kYear]);
  return set_time(date, clock == Clock::Local ? local_to_utc(join_time(fields)) : join_time(fields));
}

template <DateField kFirst, Clock kClock, bool kIsSetYear = false>
Result<Value> date_set(Runtime& rt, const CallInfo& info) {
  return set_fields(rt, info, kFirst, kClock, kIsSetYear);
}

// 21.4.4.27
Result<Value> date_set_time(Runtime& rt, const CallInfo& info) {
  DateObject* date = TRY(this_as<DateObject>(rt, info));
  return set_time(date, TRY(to_number(rt, info[0])));
}

// 21.4.4.35 and 21.4.4.38 to 21.4.4.43. Without Intl every locale gets the plain text.
template <std::string (*kFormat)(double)>
Result<Value> date_format(Runtime& rt, const CallInfo& info) {
  const double time = TRY(date_get_time(rt, info)).as_number();
  return ascii_string(rt, std::isnan(time) ? "Invalid Date" : kFormat(time));
}

// 21.4.4.36
Result<Value> date_to_iso_string(Runtime& rt, const CallInfo& info) {
  if (std::isnan(TRY(date_get_time(rt, info)).as_number())) return throw_range_error(rt, "Invalid time value");
  return date_format<format_iso_date>(rt, info);
}

// 21.4.4.37
Result<Value> date_to_json(Runtime& rt, const CallInfo& info) {
  Object* object = TRY(to_object(rt, info.receiver));
  const Value time = TRY(to_primitive(rt, object, PreferredType::Number));
  if (time.is_number() && !std::isfinite(time.as_number())) return Value::null();
  return invoke(rt, object, rt.names.to_iso_string);
}

// 21.4.4.45
Result<Value> date_to_primitive(Runtime& rt, const CallInfo& info) {
  Object* object = TRY(this_as<Object>(rt, info));
  const size_t hint =
      TRY(to_choice(rt, info[0].is_undefined() ? Value::null() : info[0], {"number", "string", "default"}));
  return ordinary_to_primitive(rt, object, hint == 0 ? PreferredType::Number : PreferredType::String);
}

constexpr Row kConstructorRows[] = {
    prototype_row(Intrinsic::DatePrototype),
    Row::method("now", date_now, 0),
    Row::method("parse", date_parse, 1),
    Row::method("UTC", date_utc, 7),
};

#define GETTERS(name, field) \
  Row::method("get" name, date_get<field, Clock::Local>, 0), Row::method("getUTC" name, date_get<field, Clock::Utc>, 0)
#define ACCESSORS(name, field)                                                                       \
  GETTERS(name, field), Row::method("set" name, date_set<field, Clock::Local>, fields_taken(field)), \
      Row::method("setUTC" name, date_set<field, Clock::Utc>, fields_taken(field))
constexpr Row kPrototypeRows[] = {
    constructor_row(Intrinsic::Date),
    ACCESSORS("FullYear", kYear),
    ACCESSORS("Month", kMonth),
    ACCESSORS("Date", kDay),
    ACCESSORS("Hours", kHour),
    ACCESSORS("Minutes", kMinute),
    ACCESSORS("Seconds", kSecond),
    ACCESSORS("Milliseconds", kMillisecond),
    GETTERS("Day", kWeekday),
    Row::method("getTime", date_get_time, 0),
    Row::method("getTimezoneOffset", date_get_timezone_offset, 0),
    Row::method("getYear", date_get<kYear, Clock::Local, 1900>, 0),
    Row::method("setTime", date_set_time, 1),
    Row::method("setYear", date_set<kYear, Clock::Local, true>, 1),
    Row::method("toDateString", date_format<format_local_day>, 0),
    Row::link("toGMTString", Intrinsic::DateToUtcString),
    Row::method("toISOString", date_to_iso_string, 0),
    Row::method("toJSON", date_to_json, 1),
    Row::method("toLocaleDateString", date_format<format_local_day>, 0),
    Row::method("toLocaleString", date_format<format_local_date>, 0),
    Row::method("toLocaleTimeString", date_format<format_local_time>, 0),
    Row::method("toString", date_format<format_local_date>, 0),
    Row::method("toTimeString", date_format<format_local_time>, 0),
    Row::link("toUTCString", Intrinsic::DateToUtcString),
    Row::method("valueOf", date_get_time, 0),
    Row::method("@@toPrimitive", date_to_primitive, 1).with(kOnlyConfigurable),
};
#undef ACCESSORS
#undef GETTERS

constexpr BuiltinObject kTables[] = {
    constructor_table(Intrinsic::Date, "Date", date_constructor, 7, kConstructorRows),
    object_table(Intrinsic::DatePrototype, kPrototypeRows),
    function_table(Intrinsic::DateToUtcString, "toUTCString", date_format<format_utc_date>, 0),
};

}  // namespace

void install_date(Runtime& rt) { rt.add_builtins(kTables); }

}  // namespace shoal
