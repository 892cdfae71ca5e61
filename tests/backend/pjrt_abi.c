/* Compiles only if our declaration of the PJRT ABI agrees with XLA's header. */
#include <pjrt_c_api.h>

#include "backend/pjrt/abi.h"

#define SAME(ours, theirs) _Static_assert((long)(ours) == (long)(theirs), #ours " is not " #theirs)
#define SIZE(ours, theirs) SAME(sizeof(ours), sizeof(theirs))
#define RENAMED(ours, our_member, theirs, member)                                                  \
  SAME(offsetof(ours, our_member), offsetof(theirs, member));                                      \
  SIZE(((ours *)0)->our_member, ((theirs *)0)->member)
#define MEMBER(ours, theirs, member) RENAMED(ours, member, theirs, member)
#define FUNCTION(position, name)                                                                   \
  SAME(offsetof(pjrt_api, functions[position]), offsetof(PJRT_Api, name))
#define OBJECT(theirs, member)                                                                     \
  SIZE(pjrt_object, theirs);                                                                       \
  RENAMED(pjrt_object, object, theirs, member)
#define QUERY(theirs, member)                                                                      \
  SIZE(pjrt_query, theirs);                                                                        \
  RENAMED(pjrt_query, object, theirs, buffer);                                                     \
  RENAMED(pjrt_query, result, theirs, member)

SAME(PJRT_MAJOR, PJRT_API_MAJOR);
SAME(PJRT_OLDEST_MINOR, PJRT_API_MINOR);
SAME(PJRT_EXTENSION_FFI, PJRT_Extension_Type_FFI);
SAME(PJRT_CODE_EXHAUSTED, PJRT_Error_Code_RESOURCE_EXHAUSTED);
SAME(PJRT_CODE_INTERNAL, PJRT_Error_Code_INTERNAL);
SAME(PJRT_VALUE_INT64, PJRT_NamedValue_kInt64);
SAME(PJRT_VALUE_FLOAT, PJRT_NamedValue_kFloat);
SAME(PJRT_VALUE_BOOL, PJRT_NamedValue_kBool);
SAME(PJRT_HOST_COPY, PJRT_HostBufferSemantics_kImmutableOnlyDuringCall);
SAME(PJRT_HOST_SHARE, PJRT_HostBufferSemantics_kImmutableZeroCopy);
SAME(PJRT_HOST_LEND, PJRT_HostBufferSemantics_kMutableZeroCopy);
SAME(PJRT_PRED, PJRT_Buffer_Type_PRED);
SAME(PJRT_S8, PJRT_Buffer_Type_S8);
SAME(PJRT_S16, PJRT_Buffer_Type_S16);
SAME(PJRT_S32, PJRT_Buffer_Type_S32);
SAME(PJRT_S64, PJRT_Buffer_Type_S64);
SAME(PJRT_U8, PJRT_Buffer_Type_U8);
SAME(PJRT_U16, PJRT_Buffer_Type_U16);
SAME(PJRT_U32, PJRT_Buffer_Type_U32);
SAME(PJRT_U64, PJRT_Buffer_Type_U64);
SAME(PJRT_F32, PJRT_Buffer_Type_F32);
SAME(PJRT_F64, PJRT_Buffer_Type_F64);

MEMBER(pjrt_api, PJRT_Api, pjrt_api_version);
FUNCTION(PJRT_ERROR_DESTROY, PJRT_Error_Destroy);
FUNCTION(PJRT_ERROR_MESSAGE, PJRT_Error_Message);
FUNCTION(PJRT_ERROR_CODE, PJRT_Error_GetCode);
FUNCTION(PJRT_INITIALIZE, PJRT_Plugin_Initialize);
FUNCTION(PJRT_EVENT_DESTROY, PJRT_Event_Destroy);
FUNCTION(PJRT_EVENT_AWAIT, PJRT_Event_Await);
FUNCTION(PJRT_CLIENT_CREATE, PJRT_Client_Create);
FUNCTION(PJRT_CLIENT_DEVICES, PJRT_Client_AddressableDevices);
FUNCTION(PJRT_COMPILE, PJRT_Client_Compile);
FUNCTION(PJRT_FROM_HOST, PJRT_Client_BufferFromHostBuffer);
FUNCTION(PJRT_EXECUTABLE_DESTROY, PJRT_LoadedExecutable_Destroy);
FUNCTION(PJRT_EXECUTE, PJRT_LoadedExecutable_Execute);
FUNCTION(PJRT_BUFFER_DESTROY, PJRT_Buffer_Destroy);
FUNCTION(PJRT_TO_DEVICE, PJRT_Buffer_CopyToDevice);
FUNCTION(PJRT_TO_HOST, PJRT_Buffer_ToHostBuffer);
FUNCTION(PJRT_BUFFER_READY, PJRT_Buffer_ReadyEvent);
FUNCTION(PJRT_BUFFER_PIN, PJRT_Buffer_IncreaseExternalReferenceCount);
FUNCTION(PJRT_BUFFER_UNPIN, PJRT_Buffer_DecreaseExternalReferenceCount);
FUNCTION(PJRT_BUFFER_ADDRESS, PJRT_Buffer_OpaqueDeviceMemoryDataPointer);

SIZE(pjrt_header, PJRT_Plugin_Initialize_Args);
OBJECT(PJRT_Error_Destroy_Args, error);
OBJECT(PJRT_Event_Destroy_Args, event);
OBJECT(PJRT_Event_Await_Args, event);
OBJECT(PJRT_LoadedExecutable_Destroy_Args, executable);
OBJECT(PJRT_Buffer_Destroy_Args, buffer);
OBJECT(PJRT_Buffer_IncreaseExternalReferenceCount_Args, buffer);
OBJECT(PJRT_Buffer_DecreaseExternalReferenceCount_Args, buffer);
QUERY(PJRT_Buffer_ReadyEvent_Args, event);
QUERY(PJRT_Buffer_OpaqueDeviceMemoryDataPointer_Args, device_memory_ptr);

SIZE(pjrt_extension, PJRT_Extension_Base);
MEMBER(pjrt_extension, PJRT_Extension_Base, type);
MEMBER(pjrt_extension, PJRT_Extension_Base, next);

SIZE(pjrt_version, PJRT_Api_Version);
MEMBER(pjrt_version, PJRT_Api_Version, major_version);
MEMBER(pjrt_version, PJRT_Api_Version, minor_version);

SIZE(pjrt_error_message, PJRT_Error_Message_Args);
MEMBER(pjrt_error_message, PJRT_Error_Message_Args, error);
MEMBER(pjrt_error_message, PJRT_Error_Message_Args, message);
MEMBER(pjrt_error_message, PJRT_Error_Message_Args, message_size);

SIZE(pjrt_error_code, PJRT_Error_GetCode_Args);
MEMBER(pjrt_error_code, PJRT_Error_GetCode_Args, error);
MEMBER(pjrt_error_code, PJRT_Error_GetCode_Args, code);

SIZE(pjrt_named_value, PJRT_NamedValue);
MEMBER(pjrt_named_value, PJRT_NamedValue, name);
MEMBER(pjrt_named_value, PJRT_NamedValue, name_size);
MEMBER(pjrt_named_value, PJRT_NamedValue, type);
MEMBER(pjrt_named_value, PJRT_NamedValue, int64_value);
MEMBER(pjrt_named_value, PJRT_NamedValue, float_value);
MEMBER(pjrt_named_value, PJRT_NamedValue, bool_value);
MEMBER(pjrt_named_value, PJRT_NamedValue, value_size);

SIZE(pjrt_client_create, PJRT_Client_Create_Args);
MEMBER(pjrt_client_create, PJRT_Client_Create_Args, create_options);
MEMBER(pjrt_client_create, PJRT_Client_Create_Args, num_options);
MEMBER(pjrt_client_create, PJRT_Client_Create_Args, client);

SIZE(pjrt_client_devices, PJRT_Client_AddressableDevices_Args);
MEMBER(pjrt_client_devices, PJRT_Client_AddressableDevices_Args, client);
MEMBER(pjrt_client_devices, PJRT_Client_AddressableDevices_Args, addressable_devices);
MEMBER(pjrt_client_devices, PJRT_Client_AddressableDevices_Args, num_addressable_devices);

SIZE(pjrt_program, PJRT_Program);
MEMBER(pjrt_program, PJRT_Program, code);
MEMBER(pjrt_program, PJRT_Program, code_size);
MEMBER(pjrt_program, PJRT_Program, format);
MEMBER(pjrt_program, PJRT_Program, format_size);

SIZE(pjrt_compile, PJRT_Client_Compile_Args);
MEMBER(pjrt_compile, PJRT_Client_Compile_Args, client);
MEMBER(pjrt_compile, PJRT_Client_Compile_Args, program);
MEMBER(pjrt_compile, PJRT_Client_Compile_Args, compile_options);
MEMBER(pjrt_compile, PJRT_Client_Compile_Args, compile_options_size);
MEMBER(pjrt_compile, PJRT_Client_Compile_Args, executable);

SIZE(pjrt_from_host, PJRT_Client_BufferFromHostBuffer_Args);
MEMBER(pjrt_from_host, PJRT_Client_BufferFromHostBuffer_Args, client);
MEMBER(pjrt_from_host, PJRT_Client_BufferFromHostBuffer_Args, data);
MEMBER(pjrt_from_host, PJRT_Client_BufferFromHostBuffer_Args, type);
MEMBER(pjrt_from_host, PJRT_Client_BufferFromHostBuffer_Args, dims);
MEMBER(pjrt_from_host, PJRT_Client_BufferFromHostBuffer_Args, num_dims);
MEMBER(pjrt_from_host, PJRT_Client_BufferFromHostBuffer_Args, host_buffer_semantics);
MEMBER(pjrt_from_host, PJRT_Client_BufferFromHostBuffer_Args, device);
MEMBER(pjrt_from_host, PJRT_Client_BufferFromHostBuffer_Args, done_with_host_buffer);
MEMBER(pjrt_from_host, PJRT_Client_BufferFromHostBuffer_Args, buffer);

SIZE(pjrt_to_host, PJRT_Buffer_ToHostBuffer_Args);
MEMBER(pjrt_to_host, PJRT_Buffer_ToHostBuffer_Args, src);
MEMBER(pjrt_to_host, PJRT_Buffer_ToHostBuffer_Args, dst);
MEMBER(pjrt_to_host, PJRT_Buffer_ToHostBuffer_Args, dst_size);
MEMBER(pjrt_to_host, PJRT_Buffer_ToHostBuffer_Args, event);

SIZE(pjrt_to_device, PJRT_Buffer_CopyToDevice_Args);
MEMBER(pjrt_to_device, PJRT_Buffer_CopyToDevice_Args, buffer);
MEMBER(pjrt_to_device, PJRT_Buffer_CopyToDevice_Args, dst_device);
MEMBER(pjrt_to_device, PJRT_Buffer_CopyToDevice_Args, dst_buffer);

SIZE(pjrt_execute_options, PJRT_ExecuteOptions);
MEMBER(pjrt_execute_options, PJRT_ExecuteOptions, non_donatable_input_indices);
MEMBER(pjrt_execute_options, PJRT_ExecuteOptions, num_non_donatable_input_indices);

SIZE(pjrt_execute, PJRT_LoadedExecutable_Execute_Args);
MEMBER(pjrt_execute, PJRT_LoadedExecutable_Execute_Args, executable);
MEMBER(pjrt_execute, PJRT_LoadedExecutable_Execute_Args, options);
MEMBER(pjrt_execute, PJRT_LoadedExecutable_Execute_Args, argument_lists);
MEMBER(pjrt_execute, PJRT_LoadedExecutable_Execute_Args, num_devices);
MEMBER(pjrt_execute, PJRT_LoadedExecutable_Execute_Args, num_args);
MEMBER(pjrt_execute, PJRT_LoadedExecutable_Execute_Args, output_lists);
MEMBER(pjrt_execute, PJRT_LoadedExecutable_Execute_Args, device_complete_events);
MEMBER(pjrt_execute, PJRT_LoadedExecutable_Execute_Args, execute_device);
