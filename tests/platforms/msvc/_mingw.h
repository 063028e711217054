/* MinGW's headers set themselves up wrongly if they see Microsoft's compiler. */
#pragma push_macro("_MSC_VER")
#undef _MSC_VER
#include_next <_mingw.h>
#pragma pop_macro("_MSC_VER")
#define __MINGW_IMPORT extern
#define _Scanf_format_string_impl_
