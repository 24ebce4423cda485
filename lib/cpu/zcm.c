#include "cpu/zcm.h"

enum zcm
zcm_ofmodel(struct str model)
{
	if (!str_seeknocase(&model, "rv32") && !str_seeknocase(&model, "rv64"))
		return ZCM_UNKNOWN;
	if (str_holdsnocase(model, "zcmp") || str_holdsnocase(model, "zcmt") ||
	    str_holdsnocase(model, "zce"))
		return ZCM_PRESENT;
	/* c.fsdsp needs D, which G includes. The single letters come before the longer names. */
	for (size_t i = 0; i < model.n && !str_has(STR("_sxz"), ascii_lower(model.p[i])); i++)
		if (str_has(STR("dg"), ascii_lower(model.p[i])))
			return ZCM_ABSENT;
	return ZCM_UNKNOWN;
}

enum flow
zcm_flow(uint32_t opcode)
{
	if ((opcode & 0xfd03) == 0xbc02 && (opcode & 0xc0) != 0)
		return FLOW_RET; /* cm.popret, cm.popretz, with a list that holds ra */
	if ((opcode & 0xff83) == 0xa002)
		return FLOW_JUMP; /* cm.jt, which has the first 32 entries of the table */
	return (opcode & 0xfc03) == 0xa002 ? FLOW_CALL : FLOW_NONE; /* cm.jalt */
}
